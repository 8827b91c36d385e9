//! Panics on the mixer's thread of a device that plays in real time. A C callback cannot unwind, so these are handed
//! to the model as closures.

use openal::abi::*;
use openal::model::{Attributes, Callback, Command, ContextHandle, DeviceHandle, Properties, Storage, Upload};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Starts `count` sources on one frame, each of which does `work` whenever it is asked for samples.
fn play(context: ContextHandle, count: usize, work: impl Fn() + Send + Sync + 'static) {
    let (mut buffers, mut sources) = (Vec::new(), Vec::new());
    context.with(|current| current.generate_buffers(count, |name| buffers.push(name))).unwrap();
    context.with(|current| current.generate_sources(count, |name| sources.push(name))).unwrap();
    let call = Arc::new(move |bytes: &mut [u8]| {
        work();
        bytes.len()
    });
    for (&buffer, &source) in buffers.iter().zip(&sources) {
        let storage = Storage::Callback(Callback { call: call.clone(), function: 1, user: 0 });
        context.fill_buffer(buffer, Upload { format: AL_FORMAT_MONO16, rate: 48_000, storage }).unwrap();
        context.with(|current| current.source(source)?.set(AL_BUFFER, &[buffer as ALint])).unwrap();
    }
    context.with(|current| current.command_sources(&sources, Command::PLAY)).unwrap();
}

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(15), "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn expect_to_grow(count: &AtomicU32) {
    let before = count.load(Relaxed);
    eventually(|| count.load(Relaxed) > before + 20);
}

#[test]
fn one_panic_costs_a_block_and_many_disconnect_the_device_until_a_reset() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    static PANICS: AtomicU32 = AtomicU32::new(0);
    let count = || _ = CALLS.fetch_add(1, Relaxed);
    let fail = || panic!("fault {}", PANICS.fetch_add(1, Relaxed));

    // SAFETY: this is the only test of its process, and has started no thread.
    unsafe { std::env::set_var("FERRAL_DRIVERS", "null") };
    let device = DeviceHandle::open_playback(b"").unwrap();
    let context = device.create_context(&Attributes::default()).unwrap();
    let is_connected = || device.integers::<ALint>(ALC_CONNECTED, 1).unwrap() == [1];

    play(context, 1, count);
    play(context, 1, fail);
    eventually(|| PANICS.load(Relaxed) > 0);
    expect_to_grow(&CALLS);
    assert!(is_connected());

    play(context, 30, fail);
    eventually(|| !is_connected());

    device.reset(&Attributes::default()).unwrap();
    play(context, 1, count);
    expect_to_grow(&CALLS);
    assert!(is_connected());
}
