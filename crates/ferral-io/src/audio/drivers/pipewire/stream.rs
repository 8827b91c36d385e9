//! A stream: a node of the graph, which the library calls in each cycle on its data thread.

use std::cell::UnsafeCell;
use std::ffi::{CStr, c_char, c_int};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::connection::{GraphDetail, PipeWireConnection, as_data, non_null};
use super::graph::{MONITOR, PipeWireGraph};
use super::library::*;
use super::pod;
use crate::audio::convert::{FrameFormat, common_type};
use crate::audio::devices::Direction;
use crate::audio::drivers::{moves_are_allowed, program_name};
use crate::audio::health::StreamHealth;
use crate::audio::stream::{StreamCallback, StreamRequest};
use ferral_dsp::pcm::{self, SampleType, duration_of};

const DIRECTION_INPUT: c_int = 0;
const DIRECTION_OUTPUT: c_int = 1;
const ANY_NODE: u32 = u32::MAX;
const AUTOCONNECT: c_int = 1 << 0;
const MAP_BUFFERS: c_int = 1 << 2;
const RT_PROCESS: c_int = 1 << 4;
const DONT_RECONNECT: c_int = 1 << 7;
const STATE_ERROR: c_int = -1;
const STATE_UNCONNECTED: c_int = 0;

static EVENTS: PwStreamEvents = PwStreamEvents {
    version: 0,
    destroy: None,
    state_changed: on_state,
    controls_params_and_buffers: [None; 5],
    process: on_process,
    drained: None,
};

/// What the callbacks share.
struct PipeWireStream<'a> {
    library: &'static PipeWireLibrary,
    stream: PwPointer,
    health: &'a StreamHealth,
    rate: u32,
    sample: SampleType,
    frame_bytes: usize,
    /// The frames to give if the graph does not say how many it needs.
    period: usize,
    /// One moment, as an `Instant` and in the nanoseconds of the graph's clock.
    origin: (Instant, i64),
    /// Set by a change of state, across which the graph's ticks may jump.
    was_interrupted: AtomicBool,
    /// Only the data thread touches it.
    cycle: UnsafeCell<StreamCycle>,
}

struct StreamCycle {
    callback: StreamCallback,
    /// The graph's ticks at the last cycle, and how many that lasted.
    last: (u64, u64),
}

/// The length of cycle to ask for, as the server wants it written.
///
/// The server rounds down to a power of two, and runs every program at the shortest cycle that any asks for, so the
/// rounding is done here, to the nearest. There is no buffer beyond the cycle: a longer one is had by a longer cycle.
fn node_latency(request: &StreamRequest, buffer: Duration) -> String {
    let cycle = buffer.as_secs_f64() / f64::from(request.config.periods);
    let rate = request.choice.native.rate;
    format!("{}/{rate}", (cycle * f64::from(rate)).log2().round().exp2() as u32)
}

fn properties(library: &PipeWireLibrary, request: &StreamRequest) -> *mut SpaDict {
    let is_output = request.direction() == Direction::Output;
    let program = program_name();
    let latency = node_latency(request, request.buffer);
    let mut pairs: Vec<(&CStr, &str)> = vec![
        (c"media.type", "Audio"),
        (c"media.category", if is_output { "Playback" } else { "Capture" }),
        (c"application.name", &program),
        (c"node.name", &program),
        (c"node.latency", &latency),
    ];
    if !request.choice.leaves_placing_to_server() {
        let monitored = request.device_id().strip_suffix(MONITOR).filter(|_| !is_output);
        pairs.push((c"target.object", monitored.unwrap_or(request.device_id())));
        pairs.extend(monitored.map(|_| (c"stream.capture.sink", "true")));
    }
    library.properties(&pairs)
}

fn monotonic_nanoseconds() -> i64 {
    // SAFETY: zeros are a valid `timespec`, which the call only borrows.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32).as_nanos() as i64
}

/// Tells the supervisor, after each change of the graph, which device the stream is linked to.
fn link_observer(
    library: &'static PipeWireLibrary,
    stream: PwPointer,
    request: &StreamRequest,
) -> impl Fn(&PipeWireGraph) + Send + use<> {
    let stream = AtomicPtr::new(stream);
    let (health, direction, asked_for) =
        (Arc::clone(&request.health), request.direction(), request.device_id().to_owned());
    move |graph| {
        if let Some(cause) = &graph.failure {
            return health.fail(cause.clone());
        }
        // SAFETY: the loop is locked, and the observer is removed before the stream is destroyed.
        let node = unsafe { (library.pw_stream_get_node_id)(stream.load(Relaxed)) };
        match graph.peers(node, direction).find_map(|peer| graph.nodes.get(&peer)) {
            Some(device) => health.note_device(&device.id(direction)),
            // A filter that the session manager has put in front of the device.
            None if graph.peers(node, direction).next().is_some() => health.note_device(&asked_for),
            None => {}
        }
    }
}

pub fn run(library: &'static PipeWireLibrary, request: &StreamRequest) -> Result<(), String> {
    let format = FrameFormat::new(request.rate(), request.config.channels);
    let sample = common_type(request.config.sample);
    let callback = request.callback(format, sample)?;
    let speakers: Vec<_> = request.choice.endpoint.labels_for(request.config.channels).collect();
    let format_pod = pod::stream_format(sample, format.rate, format.channels, &speakers);
    let direction = if request.direction() == Direction::Output { DIRECTION_OUTPUT } else { DIRECTION_INPUT };
    let flags = AUTOCONNECT | MAP_BUFFERS | RT_PROCESS | if moves_are_allowed() { 0 } else { DONT_RECONNECT };

    let connection = PipeWireConnection::open(library, GraphDetail::Links)?;
    let guard = connection.lock();
    // SAFETY: the core is alive, and the loop is locked. The stream takes over the properties.
    let stream = unsafe {
        (library.pw_stream_new)(connection.core(), c"OpenAL (Ferral)".as_ptr(), properties(library, request))
    };
    let stream = non_null(stream, "no stream")?;
    let shared = PipeWireStream {
        library,
        stream,
        health: &request.health,
        rate: format.rate,
        sample,
        frame_bytes: format.channels * sample.bytes(),
        period: (request.config.period.as_secs_f64() * f64::from(format.rate)) as usize,
        origin: (Instant::now(), monotonic_nanoseconds()),
        was_interrupted: true.into(),
        cycle: StreamCycle { callback, last: (0, 0) }.into(),
    };
    let hook = UnsafeCell::<SpaHook>::default();
    connection.observe(link_observer(library, stream, request));
    // SAFETY: the hook and what the callbacks share stay where they are until the stream is destroyed, below.
    let code = unsafe {
        (library.pw_stream_add_listener)(stream, hook.get(), &EVENTS, as_data(&shared));
        (library.pw_stream_connect)(stream, direction, ANY_NODE, flags, &format_pod.as_ptr().cast(), 1)
    };
    drop(guard);

    if code >= 0 {
        request.health.hold(request.buffer, |buffer| {
            let _guard = connection.lock();
            let latency = node_latency(request, buffer);
            // SAFETY: the stream is alive, and the loop is locked.
            SpaDict::lend(&[(c"node.latency", &latency)], |dict| unsafe {
                (library.pw_stream_update_properties)(stream, dict)
            });
        });
    }
    // The loop is stopped first, as the library leaks the descriptors in messages to a stream that has gone.
    connection.stop();
    // SAFETY: the loop has stopped. This waits for a cycle that is under way, and nothing calls back afterwards.
    unsafe { (library.pw_stream_destroy)(stream) };
    if code < 0 { Err(std::io::Error::from_raw_os_error(-code).to_string()) } else { Ok(()) }
}

unsafe extern "C" fn on_state(data: PwPointer, _old: c_int, state: c_int, error: *const c_char) {
    // SAFETY: `run` gave this pointer, and the string lasts for the call.
    let (shared, error) = unsafe { (&*data.cast::<PipeWireStream>(), text_at(error)) };
    shared.was_interrupted.store(true, Relaxed);
    if matches!(state, STATE_ERROR | STATE_UNCONNECTED) && !shared.health.is_retired() {
        shared.health.fail(error.unwrap_or("the server has ended the stream").into());
    }
}

unsafe extern "C" fn on_process(data: PwPointer) {
    // SAFETY: `run` gave this pointer, and this is the data thread. A buffer is this thread's alone from when it is
    // dequeued until it is queued, and its memory is mapped.
    unsafe {
        let shared = &*data.cast::<PipeWireStream>();
        let Some(buffer) = (shared.library.pw_stream_dequeue_buffer)(shared.stream).as_mut() else { return };
        let mut time = PwTime::default();
        (shared.library.pw_stream_get_time_n)(shared.stream, &mut time, size_of::<PwTime>());
        let plane = (*buffer.buffer).datas;
        if (*buffer.buffer).data_count > 0 && !(*plane).data.is_null() {
            let memory = std::slice::from_raw_parts_mut((*plane).data, (*plane).max_size as usize);
            shared.process(&mut *shared.cycle.get(), memory, &mut *(*plane).chunk, buffer.requested as usize, &time);
        }
        (shared.library.pw_stream_queue_buffer)(shared.stream, buffer);
    }
}

impl PipeWireStream<'_> {
    /// Fills or takes the `chunk` of a buffer's `memory`.
    fn process(&self, cycle: &mut StreamCycle, memory: &mut [u8], chunk: &mut SpaChunk, wanted: usize, time: &PwTime) {
        if let StreamCallback::Play(callback) = &cycle.callback {
            callback.prefetch();
        }
        let is_live = self.health.note_callback(Instant::now());
        let ticks_a_second = (time.tick[1] / time.tick[0].max(1)).max(1);
        match &mut cycle.callback {
            StreamCallback::Play(callback) => {
                let frames = if wanted == 0 { self.period } else { wanted }.min(memory.len() / self.frame_bytes);
                let bytes = &mut memory[..frames * self.frame_bytes];
                *chunk = SpaChunk { offset: 0, size: bytes.len() as u32, stride: self.frame_bytes as i32, flags: 0 };
                if !is_live {
                    return pcm::encode_silence(self.sample, bytes);
                }
                let began = self.origin.0 + Duration::from_nanos((time.now - self.origin.1).max(0) as u64);
                let delay = duration_of(time.delay.max(0) as usize, ticks_a_second);
                callback.fill(bytes, began + delay + duration_of(time.buffered as usize, self.rate));
                let length = frames as u64 * u64::from(ticks_a_second) / u64::from(self.rate);
                self.notice_missed_cycles(&mut cycle.last, time.ticks, length);
            }
            StreamCallback::Record(callback) => {
                let start = (chunk.offset as usize).min(memory.len());
                let length = (chunk.size as usize).min(memory.len() - start);
                if is_live {
                    callback.take(&memory[start..start + length - length % self.frame_bytes]);
                }
            }
        }
    }

    /// The graph goes on without a node that is late, which then finds that its ticks have jumped.
    fn notice_missed_cycles(&self, last: &mut (u64, u64), ticks: u64, length: u64) {
        let (last_ticks, last_length) = std::mem::replace(last, (ticks, length));
        let has_jumped = ticks.saturating_sub(last_ticks) > last_length.max(length) * 3 / 2;
        if self.was_interrupted.load(Relaxed) {
            self.was_interrupted.store(false, Relaxed);
        } else if has_jumped {
            self.health.note_underrun();
        }
    }
}
