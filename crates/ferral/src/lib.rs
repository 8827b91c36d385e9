//! Fast 3D audio for games: positional sound on speakers or headphones, reverb, and streaming.
//!
//! ```no_run
//! fn main() -> ferral::Result {
//!     let audio = ferral::Audio::open()?;
//!     let sound = audio.load("bell.ogg")?;
//!     let bell = audio.play(&sound)?;
//!     bell.set_position([2.0, 0.0, -1.0])?;
//!     std::thread::sleep(sound.duration());
//!     Ok(())
//! }
//! ```
//!
//! | type | is |
//! |---|---|
//! | [`Audio`] | an open output, which makes all the rest. [`Offline`] renders into memory instead |
//! | [`Sound`] | samples, or a file that is loaded or streamed. Any number of sources can play one |
//! | [`Source`] | one sound at a place in the world, which the [`Listener`] hears |
//! | [`EffectSlot`] | a reverb or another effect, which sources send to |
//! | [`Group`] | a bus: the gain, pitch, filter and pause of many sources at once |
//! | [`Mesh`] | walls of the level, which muffle sources, lead them round corners and make rooms ring |
//! | [`SampleStream`] | a sound that the program makes while it plays |
//!
//! Every handle can be used from any thread, and cleans up when it is dropped. The output closes with the last of
//! them. No call waits for the mixer, and a change is heard in its next block, with no click. A call that returns an
//! [`Error`] has changed nothing.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[macro_use]
mod properties;

mod audio;
#[doc(hidden)]
pub mod device;
mod effect_slot;
mod group;
mod listener;
mod mesh;
mod microphone;
mod offline;
mod options;
mod sample_stream;
mod session;
mod sound;
mod source;
pub mod system;

pub use audio::{Audio, OutputInfo};
pub use device::Meter;
pub use effect_slot::EffectSlot;
pub use group::Group;
pub use listener::Listener;
pub use mesh::Mesh;
pub use microphone::Microphone;
pub use offline::Offline;
pub use options::Options;
pub use sample_stream::SampleStream;
pub use sound::Sound;
pub use source::Source;

pub use ferral_dsp::effects::{self, EffectSettings, Preset};
pub use ferral_dsp::kernels::Resampler;
pub use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Sample};
pub use ferral_dsp::spatial::{DirectChannels, DistanceModel};
pub use ferral_engine::geometry::{Material, MeshError, MeshShape};
pub use ferral_engine::mixer::{Curve, Filter, Spatialize};
pub use ferral_engine::{DeviceState, Error, ErrorKind, Ramped, Result, SourceState};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
