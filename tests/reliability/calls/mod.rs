//! Turns any bytes into a program that calls the whole API, rightly and wrongly, with renders between.
//!
//! A program on loopback devices runs twice, the second time without the calls that failed. Both runs must sound the
//! same to the bit, and every getter must agree: so a failed call changes nothing. `SHOW_CALLS=1` prints each call.

/// Draws the arguments in order, and has the program make the call.
macro_rules! call {
    ($program:ident, $function:ident($($argument:expr),* $(,)?)) => {
        call!(@bind $program $function [] $($argument,)*)
    };
    (@bind $program:ident $function:ident [$($bound:ident)*] $next:expr, $($rest:expr,)*) => {{
        let argument = $next;
        call!(@bind $program $function [$($bound)* argument] $($rest,)*)
    }};
    (@bind $program:ident $function:ident [$($bound:ident)*]) => {
        // SAFETY: a drawn pointer is null, or points at as much as any drawn count.
        $program.make(stringify!($function), &[$(&$bound),*], || unsafe { $function($($bound),*) })
    };
}

mod arguments;
mod eax;
mod objects;
mod scenes;
mod table;

use api::*;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ptr::null_mut;
use std::sync::LazyLock;

/// Every entry point and constant.
pub mod api {
    pub use ferral_openal::abi::*;
    pub use ferral_openal::ffi::buffer::{floats::*, integers::*, names::*, *};
    pub use ferral_openal::ffi::eax::*;
    pub use ferral_openal::ffi::efx::effect::{floats::*, integers::*, names::*};
    pub use ferral_openal::ffi::efx::filter::{floats::*, integers::*, names::*};
    pub use ferral_openal::ffi::efx::slot::{floats::*, integers::*, names::*};
    pub use ferral_openal::ffi::source::{doubles::*, floats::*, integers::*, longs::*, names::*, *};
    pub use ferral_openal::ffi::state::{floats::*, integers::*, *};
    pub use ferral_openal::ffi::{
        capture::*, context::*, debug::*, device::*, events::*, files::*, lookup::*, meters::*,
    };
    pub use ferral_openal::ffi::{
        geometry::{names::*, *},
        playback::*,
        push::*,
        retired::*,
        scheduling::*,
        voices::{names::*, *},
    };
}

static SHOWS_CALLS: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHOW_CALLS").is_some());

/// What a run has done.
#[derive(Default)]
pub struct Record {
    /// For each call in turn.
    failed: Vec<bool>,
    /// A digest of each render and each reading of all the getters, with the number of calls before it.
    seen: Vec<(usize, u64)>,
    /// The functions that were called, with whether they failed.
    pub reached: BTreeSet<(&'static str, bool)>,
    pub audible_renders: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Loopback,
    /// On loopback, with every getter read after every render.
    Polling,
    /// Its devices play in real time, so no two runs are alike.
    Live,
}

pub struct Program<'a> {
    bytes: &'a [u8],
    mode: Mode,
    /// The calls to leave out.
    skipped: &'a [bool],
    record: Record,
    /// Open or not.
    devices: [*mut ALCdevice; 2],
    contexts: [*mut ALCcontext; 3],
    /// The latest count that was drawn, which the next list has to reach.
    count: usize,
    /// What the pointers of one step point at.
    memory: Vec<Vec<u64>>,
}

impl<'a> Program<'a> {
    fn run(bytes: &'a [u8], mode: Mode, skipped: &'a [bool]) -> Record {
        let (devices, contexts, record) = ([null_mut(); _], [null_mut(); _], Record::default());
        let mut program = Self { bytes, mode, skipped, record, devices, contexts, count: 0, memory: Vec::new() };
        arguments::renew_lent_memory();
        scenes::open(&mut program);
        while !program.bytes.is_empty() {
            program.memory.clear();
            let step = if program.one_in(2) { program.pick(table::CALLS) } else { program.pick(scenes::STEPS) };
            step(&mut program);
        }
        scenes::render(&mut program);
        program.read_everything();
        (0..program.devices.len()).for_each(|index| scenes::close(&mut program, index));
        call!(program, alcSetThreadContext(null_mut()));
        program.record
    }

    /// Makes a call, unless it is one to leave out, and notes whether it failed.
    fn make<T: Default>(&mut self, function: &'static str, arguments: &[&dyn Debug], call: impl FnOnce() -> T) -> T {
        let number = self.record.failed.len();
        if self.skipped.get(number) == Some(&true) {
            self.record.failed.push(true);
            return T::default();
        }
        if *SHOWS_CALLS {
            eprint!("{number}: {function}{arguments:?}");
        }
        let result = call();
        self.note_outcome(function);
        result
    }

    fn note_outcome(&mut self, function: &'static str) {
        // SAFETY: any handle may be passed.
        let error = unsafe {
            let of_devices = self.devices.iter().chain(&[null_mut()]).fold(0, |all, device| all | alcGetError(*device));
            if function.starts_with("alc") { of_devices } else { alGetError() }
        };
        if *SHOWS_CALLS {
            eprintln!(" {error:#x}");
        }
        self.record.failed.push(error != 0);
        self.record.reached.insert((function, error != 0));
    }

    fn see(&mut self, words: &[u64]) {
        let digest =
            words.iter().fold(0u64, |sum, word| (sum.rotate_left(5) ^ word).wrapping_mul(0x517C_C1B7_2722_0A95));
        self.record.seen.push((self.record.failed.len(), digest));
    }
}

/// Runs a program on loopback devices, and again without its failed calls.
pub fn run_and_compare(bytes: &[u8]) -> Record {
    objects::learn_properties();
    let run_twice = |mode| {
        let first = Program::run(bytes, mode, &[]);
        let second = Program::run(bytes, mode, &first.failed);
        (first, second)
    };
    let (mut first, mut second) = run_twice(Mode::Loopback);
    // A failed call, like a getter, may notice that a source has ended. That can change the order in which later
    // voices are summed, and so the rounding. With polling, there is nothing left for it to notice.
    if first.seen != second.seen {
        (first, second) = run_twice(Mode::Polling);
    }
    let refused = first.failed.iter().zip(&second.failed).position(|(first, second)| first != second);
    assert_eq!(refused, None, "this call only works after a failed one");
    let changed = first.seen.iter().zip(&second.seen).find(|(first, second)| first != second);
    assert_eq!(changed.map(|(first, _)| first.0), None, "a failed call before this one has changed something");
    first
}

/// Runs a program on devices that play in real time. Several may run at once, and call on each other's contexts.
pub fn run_live(bytes: &[u8]) -> Record {
    objects::learn_properties();
    Program::run(bytes, Mode::Live, &[])
}
