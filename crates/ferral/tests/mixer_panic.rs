//! Panics on the mixer's thread of a device that plays in real time. A C callback cannot unwind, so these are handed
//! to the engine as closures.

use ferral::device::{DeviceRef, OutputRequest};
use ferral_dsp::pcm::{Channels, Encoding};
use ferral_engine::{ContextId, SampleCallback, Storage, Transport, Upload};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const CONTEXT: ContextId = ContextId(1);

/// Starts `count` sources on one frame, each of which does `work` whenever it is asked for samples.
fn play(device: &DeviceRef, count: usize, work: impl Fn() + Send + Sync + 'static) {
    let fill = Arc::new(move |bytes: &mut [u8]| {
        work();
        bytes.len()
    });
    let mut sources = Vec::new();
    for _ in 0..count {
        let made = device.with_context(CONTEXT, |context| {
            context.reserve_buffers(1).and(context.reserve_sources(1))?;
            Ok((context.create_buffer(), context.create_source()))
        });
        let (buffer, source) = made.unwrap();
        let storage = Storage::Callback(SampleCallback { fill: fill.clone(), tags: [0; 2] });
        let upload = Upload { channels: Channels::Mono, encoding: Encoding::I16, rate: 48_000, storage };
        device.fill_buffer(CONTEXT, buffer, upload).unwrap();
        device.with_context(CONTEXT, |context| context.source(source)?.set_buffer(Some(buffer))).unwrap();
        sources.push(source);
    }
    device.with_context(CONTEXT, |context| context.command_sources(sources.iter().copied(), Transport::PLAY)).unwrap();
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
    let device = DeviceRef::with_own_lock();
    device.open_playback(None, Box::new(())).unwrap();
    device.reset_playback(&OutputRequest::default()).unwrap();
    device.create_context(CONTEXT).unwrap();
    let is_connected = || device.visit(|device| device.is_connected()).unwrap();

    play(&device, 1, count);
    play(&device, 1, fail);
    eventually(|| PANICS.load(Relaxed) > 0);
    expect_to_grow(&CALLS);
    assert!(is_connected());

    play(&device, 30, fail);
    eventually(|| !is_connected());

    device.reset_playback(&OutputRequest::default()).unwrap();
    play(&device, 1, count);
    expect_to_grow(&CALLS);
    assert!(is_connected());
}
