//! JACK, through its library, which is loaded when it is first needed. A stream is a client with a port for each
//! channel, and is mixed in the server's own cycle.
//!
//! The functions are bound here, because the `jack` crate cannot be built without JACK's development files.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_int, c_ulong, c_void};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, ReentrantMutex};

use super::{BufferResizing, ChangeCallback, Driver, DriverRole, DriverRow, program_name};
use crate::audio::convert::FrameFormat;
use crate::audio::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use crate::audio::health::StreamHealth;
use crate::audio::stream::{StreamCallback, StreamRequest};
use crate::os::{PerProcess, dynamic_library};
use crate::settings;
use ferral_dsp::pcm::{SampleType, duration_of};

pub const ROW: DriverRow = DriverRow {
    resizing: BufferResizing::Never,
    ..DriverRow::new(&["jack"], DriverRole::OnRequest, || {
        Ok(Box::new(JackDriver { library: JackLibrary::load()?, has_server: false }))
    })
};

const NO_START_SERVER: c_int = 1;
const PORT_IS_INPUT: c_ulong = 1;
const PORT_IS_OUTPUT: c_ulong = 2;
const PORT_IS_PHYSICAL: c_ulong = 4;
const PORT_IS_TERMINAL: c_ulong = 16;
const PLAYBACK_LATENCY: c_int = 1;
const AUDIO_TYPE: &CStr = c"32 bit float mono audio";
/// The id of the device whose ports are the hardware's.
const HARDWARE: &str = "jack";
/// JACK 1 takes no longer name for a client.
const LONGEST_NAME: usize = 28;
/// Those of fourth-order ambisonics.
const MOST_CHANNELS: usize = 25;

/// A client or a port.
type JackPointer = *mut c_void;

dynamic_library! {
    struct JackLibrary = "libjack.so.0";

    fn jack_set_error_function(unsafe extern "C-unwind" fn(*const c_char));
    fn jack_set_info_function(unsafe extern "C-unwind" fn(*const c_char));
    fn jack_client_open(*const c_char, c_int, *mut c_int, ...) -> JackPointer;
    fn jack_client_close(JackPointer) -> c_int;
    fn jack_activate(JackPointer) -> c_int;
    fn jack_get_sample_rate(JackPointer) -> u32;
    fn jack_set_process_callback(JackPointer, unsafe extern "C-unwind" fn(u32, *mut c_void) -> c_int, *mut c_void) -> c_int;
    fn jack_set_xrun_callback(JackPointer, unsafe extern "C-unwind" fn(*mut c_void) -> c_int, *mut c_void) -> c_int;
    fn jack_set_latency_callback(JackPointer, unsafe extern "C-unwind" fn(c_int, *mut c_void), *mut c_void) -> c_int;
    fn jack_on_shutdown(JackPointer, unsafe extern "C-unwind" fn(*mut c_void), *mut c_void);
    fn jack_port_register(JackPointer, *const c_char, *const c_char, c_ulong, c_ulong) -> JackPointer;
    fn jack_port_name(JackPointer) -> *const c_char;
    fn jack_port_get_buffer(JackPointer, u32) -> *mut f32;
    fn jack_port_get_latency_range(JackPointer, c_int, *mut [u32; 2]);
    fn jack_get_ports(JackPointer, *const c_char, *const c_char, c_ulong) -> *mut *const c_char;
    fn jack_connect(JackPointer, *const c_char, *const c_char) -> c_int;
    fn jack_free(*mut c_void);
}

struct JackDriver {
    library: &'static JackLibrary,
    has_server: bool,
}

impl Driver for JackDriver {
    /// Which ports lead where is the user's to say, so the server is one device, with those that the settings add. The
    /// id of a device is the pattern of its ports.
    fn devices(&mut self) -> Result<DeviceList, String> {
        let rate = {
            // No stream may start while this client comes and goes.
            let _only_client = clients().open.lock();
            JackClient::open(self.library).map(|client| client.rate())
        };
        self.has_server = rate.is_ok();
        let native = Some(NativeFormat::stereo(rate?));
        let hardware = Endpoint { native, ..Endpoint::new(HARDWARE, "JACK Default") };
        let custom = settings::settings().jack_custom_outputs.iter().flatten();
        let custom = custom.map(|(name, pattern)| Endpoint { native, ..Endpoint::new(pattern, name) });
        let mut devices = DeviceList::default();
        devices.set(Direction::Output, [hardware.clone()].into_iter().chain(custom).collect(), None);
        devices.set(Direction::Input, vec![hardware], None);
        Ok(devices)
    }

    /// A running server is seldom asked, since each listing shows as a client in patch bays. A stream learns of the
    /// server's end by itself.
    fn watch(&mut self, _: ChangeCallback) -> Duration {
        Duration::from_secs(if self.has_server { 3600 } else { 1 })
    }

    fn run_stream(&mut self, request: &StreamRequest) -> Result<(), String> {
        // It is declared first so as to outlive the client, whose callbacks use it.
        let stream;
        let setting_up = clients().open.lock();
        let client = JackClient::open(self.library)?;
        let format = FrameFormat::new(client.rate(), request.config.channels);
        let ports =
            (0..format.channels.min(MOST_CHANNELS)).map(|channel| client.add_port(request.direction(), channel));
        stream = JackStream {
            library: self.library,
            health: &request.health,
            rate: format.rate,
            ports: ports.collect::<Result<_, _>>()?,
            callback: Mutex::new(request.callback(format, SampleType::F32)?),
            latency: 0.into(),
        };
        // SAFETY: the stream stays where it is until the client has been closed.
        unsafe { client.activate(&stream)? };
        if settings::settings().jack_connect_ports != Some(false) {
            client.connect(request.direction(), &stream.ports, request.device_id());
        }
        drop(setting_up);
        request.health.note_device(request.device_id());
        request.health.hold(request.buffer, |_| {});
        Ok(())
    }
}

/// After its server has gone, JACK 2 frees all of a process's clients when the next is opened, even those that are yet
/// to be closed. So none is opened until they have been.
#[derive(Default)]
struct JackClients {
    /// How many there are. It is held while one is set up or closed: JACK 2 keeps one table for all of a
    /// process's clients, and one that starts while another comes or goes can miss its wake-ups.
    open: ReentrantMutex<Cell<usize>>,
    server_has_gone: AtomicBool,
}

fn clients() -> &'static JackClients {
    static CLIENTS: PerProcess<JackClients> = PerProcess::empty();
    CLIENTS.get(JackClients::default)
}

struct JackClient {
    library: &'static JackLibrary,
    client: JackPointer,
}

impl JackClient {
    fn open(library: &'static JackLibrary) -> Result<Self, String> {
        let open = clients().open.lock();
        if open.get() > 0 && clients().server_has_gone.load(Relaxed) {
            return Err("the server has gone".into());
        }
        clients().server_has_gone.store(false, Relaxed);
        let mut name = program_name().replace(':', "_");
        name.truncate(name.floor_char_boundary(LONGEST_NAME));
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the handlers stay mapped, and the name is borrowed for the call.
        let client = unsafe {
            (library.jack_set_error_function)(on_message);
            (library.jack_set_info_function)(on_message);
            (library.jack_client_open)(name.as_ptr(), NO_START_SERVER, &mut 0)
        };
        if client.is_null() {
            return Err("no server answers".into());
        }
        open.update(|count| count + 1);
        Ok(Self { library, client })
    }

    fn rate(&self) -> u32 {
        // SAFETY: the client is open.
        unsafe { (self.library.jack_get_sample_rate)(self.client) }
    }

    fn add_port(&self, direction: Direction, channel: usize) -> Result<JackPointer, String> {
        let (prefix, flag) =
            if direction == Direction::Output { ("out", PORT_IS_OUTPUT) } else { ("in", PORT_IS_INPUT) };
        let name = format!("{prefix}_{}\0", channel + 1);
        let flags = flag | PORT_IS_TERMINAL;
        // SAFETY: the client is open, and both strings end with a zero.
        let port = unsafe {
            (self.library.jack_port_register)(self.client, name.as_ptr().cast(), AUDIO_TYPE.as_ptr(), flags, 0)
        };
        if port.is_null() { Err("the server has no port to spare".into()) } else { Ok(port) }
    }

    /// # Safety
    ///
    /// `stream` must neither move nor end before this client has been dropped.
    unsafe fn activate(&self, stream: &JackStream) -> Result<(), String> {
        let data = std::ptr::from_ref(stream).cast_mut().cast();
        // SAFETY: the client is open, and each callback takes `data` for what it is.
        let code = unsafe {
            (self.library.jack_set_process_callback)(self.client, on_process, data);
            (self.library.jack_set_xrun_callback)(self.client, on_xrun, data);
            (self.library.jack_set_latency_callback)(self.client, on_latency, data);
            (self.library.jack_on_shutdown)(self.client, on_shutdown, data);
            (self.library.jack_activate)(self.client)
        };
        if code == 0 { Ok(()) } else { Err("the server does not start the client".into()) }
    }

    /// Joins the ports to a device's, in order. A mono output goes to both sides, as does a lone microphone.
    fn connect(&self, direction: Direction, ports: &[JackPointer], device: &str) {
        let (pattern, kind) = if device == HARDWARE { ("", PORT_IS_PHYSICAL) } else { (device, 0) };
        let pattern = CString::new(pattern).unwrap_or_default();
        let flags = kind | if direction == Direction::Output { PORT_IS_INPUT } else { PORT_IS_OUTPUT };
        // SAFETY: the client is open and the ports are its own. The list ends with a null, and is freed last.
        unsafe {
            let list = (self.library.jack_get_ports)(self.client, pattern.as_ptr(), AUDIO_TYPE.as_ptr(), flags);
            if list.is_null() {
                return log::warn!("the JACK server has no ports to connect {device:?} to");
            }
            let theirs: Vec<_> = (0..).map(|index| *list.add(index)).take_while(|name| !name.is_null()).collect();
            let ours: Vec<_> = ports.iter().map(|&port| (self.library.jack_port_name)(port)).collect();
            let (sources, sinks) = if direction == Direction::Output { (ours, theirs) } else { (theirs, ours) };
            let pairs = if sources.len() == 1 { 2 } else { sources.len() };
            for (&source, &sink) in sources.iter().cycle().zip(&sinks).take(pairs) {
                (self.library.jack_connect)(self.client, source, sink);
            }
            (self.library.jack_free)(list.cast());
        }
    }
}

impl Drop for JackClient {
    fn drop(&mut self) {
        let open = clients().open.lock();
        // SAFETY: the client is open. No callback runs once this has returned.
        unsafe { (self.library.jack_client_close)(self.client) };
        open.update(|count| count - 1);
    }
}

/// What the callbacks share.
struct JackStream<'a> {
    library: &'static JackLibrary,
    health: &'a StreamHealth,
    rate: u32,
    ports: Vec<JackPointer>,
    /// Only the audio thread locks it.
    callback: Mutex<StreamCallback>,
    /// The frames from the start of a cycle until its first is heard.
    latency: AtomicU32,
}

impl JackStream<'_> {
    /// # Safety
    ///
    /// This is the process callback of the ports' client, in a cycle of so many frames.
    unsafe fn process(&self, frames: u32) {
        let now = Instant::now();
        let is_live = self.health.note_callback(now);
        // SAFETY: within a cycle, each port has a buffer of that many frames.
        let buffers = self.ports.iter().map(|&port| unsafe { (self.library.jack_port_get_buffer)(port, frames) });
        match self.callback.try_lock().as_deref_mut() {
            Some(StreamCallback::Play(callback)) => {
                let mut planes: [&mut [f32]; MOST_CHANNELS] = Default::default();
                for (plane, buffer) in planes.iter_mut().zip(buffers) {
                    // SAFETY: the buffer of an output port is that port's alone.
                    *plane = unsafe { std::slice::from_raw_parts_mut(buffer, frames as usize) };
                }
                if is_live {
                    let heard = now + duration_of(self.latency.load(Relaxed) as usize, self.rate);
                    callback.fill_planar(&mut planes[..self.ports.len()], heard);
                } else {
                    planes.iter_mut().for_each(|plane| plane.fill(0.0));
                }
            }
            Some(StreamCallback::Record(callback)) if is_live => {
                let mut planes: [&[f32]; MOST_CHANNELS] = Default::default();
                for (plane, buffer) in planes.iter_mut().zip(buffers) {
                    // SAFETY: nothing writes to the buffer of an input port during the callback.
                    *plane = unsafe { std::slice::from_raw_parts(buffer, frames as usize) };
                }
                callback.take_planar(&planes[..self.ports.len()]);
            }
            _ => {}
        }
    }
}

const CANCEL_DISABLE: c_int = 1;
unsafe extern "C-unwind" {
    fn pthread_setcancelstate(state: c_int, old: *mut c_int) -> c_int;
}

/// Runs the body of a callback. JACK 2 ends its threads by cancelling them at any instruction, which in the midst of
/// Rust code would abort the program. Here it can only happen in frames that have nothing to clean up.
fn uncancelled(work: impl Fn() + Copy) {
    /// A panic ends at this frame, and not in the library's.
    #[inline(never)]
    extern "C" fn run<Work: Fn()>(work: &Work) {
        work();
    }
    let mut old = 0;
    // SAFETY: the calls borrow an integer. The second may end the thread, which nothing here needs to outlive.
    unsafe {
        pthread_setcancelstate(CANCEL_DISABLE, &mut old);
        run(&work);
        pthread_setcancelstate(old, &mut old);
    }
}

unsafe extern "C-unwind" fn on_process(frames: u32, data: *mut c_void) -> c_int {
    // SAFETY: `activate` gave this pointer, with this callback.
    uncancelled(|| unsafe { (*data.cast::<JackStream>()).process(frames) });
    0
}

unsafe extern "C-unwind" fn on_xrun(data: *mut c_void) -> c_int {
    // SAFETY: `activate` gave this pointer.
    uncancelled(|| unsafe { &*data.cast::<JackStream>() }.health.note_underrun());
    0
}

unsafe extern "C-unwind" fn on_latency(_mode: c_int, data: *mut c_void) {
    // SAFETY: `activate` gave this pointer, and the port is the client's own.
    uncancelled(|| unsafe {
        let stream = &*data.cast::<JackStream>();
        let mut range = [0; 2];
        (stream.library.jack_port_get_latency_range)(stream.ports[0], PLAYBACK_LATENCY, &mut range);
        stream.latency.store(range[1], Relaxed);
    });
}

unsafe extern "C-unwind" fn on_shutdown(data: *mut c_void) {
    // A server that is quitting goes on to tell this thread of each client that it removes, which takes a lock. If closing
    // our client cancelled the thread then, it would wait for that lock for ever. The thread ends when the server has.
    // SAFETY: the call borrows an integer.
    unsafe { pthread_setcancelstate(CANCEL_DISABLE, &mut 0) };
    uncancelled(|| {
        clients().server_has_gone.store(true, Relaxed);
        // SAFETY: `activate` gave this pointer.
        unsafe { &*data.cast::<JackStream>() }.health.fail("the server has gone".into());
    });
}

/// Keeps the library from printing to the program's standard error.
unsafe extern "C-unwind" fn on_message(line: *const c_char) {
    // SAFETY: the library passes a C string.
    uncancelled(|| log::debug!("JACK: {}", unsafe { CStr::from_ptr(line) }.to_string_lossy()));
}
