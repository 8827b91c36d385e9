//! What the script calls in an audio worklet: `bindings/web/src/worklet.ts`.

use crate::{logger, wire};
use ferral_engine::remote::{RemoteMixer, Reports};
use std::mem::MaybeUninit;
use std::time::Duration;

pub struct Worklet {
    mixer: RemoteMixer,
    /// The last block and the last report, which the script reads where they are.
    block: Vec<f32>,
    report: Vec<MaybeUninit<u8>>,
}

/// A worklet lasts as long as the module's instance.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_worklet_new(rate: u32) -> Box<Worklet> {
    logger::start();
    Box::new(Worklet { mixer: RemoteMixer::new(rate), block: Vec::new(), report: Vec::new() })
}

/// Takes a message that the page has sent through its port, and returns whether the clock is to run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferral_worklet_apply(worklet: &mut Worklet, bytes: *const u8, length: usize) -> bool {
    // SAFETY: the script passes the whole of such a message.
    worklet.mixer.apply(&unsafe { wire::decode(std::slice::from_raw_parts(bytes, length)) });
    worklet.mixer.is_playing()
}

/// Has the next block fade out.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_worklet_pause(worklet: &mut Worklet) {
    worklet.mixer.pause();
}

/// The next frames, in interleaved stereo.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_worklet_render(worklet: &mut Worklet, frames: usize) -> *const f32 {
    worklet.block.resize(2 * frames, 0.0);
    worklet.mixer.render(&mut worklet.block);
    worklet.block.as_ptr()
}

/// Makes a report for the page, and returns its length, or 0 if there is nothing to tell.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_worklet_report(worklet: &mut Worklet, busy_milliseconds: u32) -> usize {
    let mut reports = Reports::default();
    worklet.mixer.report(Duration::from_millis(busy_milliseconds.into()), &mut reports);
    worklet.report = if reports.is_empty() { Vec::new() } else { wire::encode(&reports) };
    worklet.report.len()
}

#[unsafe(no_mangle)]
pub extern "C" fn ferral_worklet_report_bytes(worklet: &Worklet) -> *const MaybeUninit<u8> {
    worklet.report.as_ptr()
}
