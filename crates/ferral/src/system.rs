//! What this machine has, which can be asked before anything is opened.
//!
//! ```
//! assert!(ferral::system::hrtfs().contains(&"Built-In HRTF".to_owned()));
//! ```

use ferral_io::audio::{self, Direction};
use ferral_io::hrtf::HrtfList;

fn devices(direction: Direction) -> Vec<String> {
    audio::list(direction).names(direction).into_iter().map(String::from).collect()
}

/// The names of the outputs, the default first.
pub fn outputs() -> Vec<String> {
    devices(Direction::Output)
}

/// The names of the inputs, the default first.
pub fn inputs() -> Vec<String> {
    devices(Direction::Input)
}

/// The names of the HRTFs, the one that is used unless another is asked for first.
pub fn hrtfs() -> Vec<String> {
    let list = HrtfList::find(ferral_io::settings::settings());
    (0..list.count()).filter_map(|index| list.name(index)).map(String::from).collect()
}

/// The vector instructions that sound is mixed with, such as "AVX2".
pub fn vector_level() -> &'static str {
    // The settings may limit it.
    ferral_io::settings::settings();
    ferral_dsp::kernels::level_name()
}
