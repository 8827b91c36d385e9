//! The ways to reach sound devices. To add one, write a module that implements [`Driver`], and give it a row in
//! [`DRIVERS`] and a cargo feature. Nothing else in Ferral names a driver.

#[cfg(all(feature = "alsa", target_os = "linux"))]
mod alsa;
#[cfg(any(
    test,
    all(feature = "wasapi", windows),
    all(feature = "coreaudio", target_vendor = "apple"),
    all(feature = "aaudio", target_os = "android")
))]
mod cpal;
#[cfg(all(feature = "jack", target_os = "linux"))]
mod jack;
mod null;
#[cfg(all(feature = "pipewire", target_os = "linux"))]
mod pipewire;
#[cfg(all(feature = "pulse", target_os = "linux"))]
mod pulse;
#[cfg(feature = "wave")]
mod wave;

use std::fmt;
use std::time::Duration;

use super::devices::{DeviceList, Direction, NativeFormat};
use super::output::OutputFormat;
use super::stream::StreamRequest;

/// The drivers of this build, best first.
const DRIVERS: &[DriverRow] = &[
    #[cfg(all(feature = "pipewire", target_os = "linux"))]
    pipewire::ROW,
    #[cfg(all(feature = "pulse", target_os = "linux"))]
    pulse::ROW,
    #[cfg(all(feature = "alsa", target_os = "linux"))]
    alsa::ROW,
    #[cfg(all(feature = "jack", target_os = "linux"))]
    jack::ROW,
    #[cfg(any(
        all(feature = "wasapi", windows),
        all(feature = "coreaudio", target_vendor = "apple"),
        all(feature = "aaudio", target_os = "android")
    ))]
    cpal::ROW,
    null::ROW,
    #[cfg(feature = "wave")]
    wave::ROW,
];

/// Called, on any thread, when a driver's devices may have changed. It does not block.
pub type ChangeCallback = Box<dyn Fn() + Send + Sync>;

/// Takes each block of interleaved floats, and may wait for a disk.
pub type BlockConsumer = Box<dyn FnMut(&[f32]) + Send>;

/// A sound system. Each thread that needs it makes an instance of its own, and any method may block for ever.
///
/// A driver neither retries nor follows the default. It returns an error, and the supervisor does the rest.
pub trait Driver {
    fn devices(&mut self) -> Result<DeviceList, String>;

    /// Has `changed` called from now on, if the system tells of changes. Returns how long the last list can be trusted
    /// without such a call. It is called again after each list.
    fn watch(&mut self, _changed: ChangeCallback) -> Duration {
        Duration::from_secs(1)
    }

    /// The format of a device that was listed without one.
    fn probe(&mut self, _id: &str, _direction: Direction) -> Result<NativeFormat, String> {
        Ok(NativeFormat::stereo(48_000))
    }

    /// Opens a stream, and returns when it fails or is retired. The steps are:
    ///
    /// 1. Agree on a format as near to the request's as the device allows, and get `request.callback` for it.
    /// 2. Once it is open, and after each move, call `request.health.note_device`.
    /// 3. For each buffer, call `note_callback`, and then the callback, with interleaved or planar samples.
    /// 4. If the system calls back on a thread of its own, sleep in `request.health.hold`.
    fn run_stream(&mut self, _request: &StreamRequest) -> Result<(), String> {
        Err("this driver has no streams".into())
    }

    /// For a driver [without hardware](DriverRole::WithoutHardware): what takes the blocks, if anything does.
    fn consumer(&mut self, _format: &OutputFormat) -> Result<Option<BlockConsumer>, String> {
        Ok(None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverRole {
    /// It is tried unless the `drivers` setting leaves it out.
    Usual,
    /// It is tried only if that setting names it.
    OnRequest,
    /// The same; and it has no watcher and no streams, so the supervisor keeps its time.
    WithoutHardware,
}

/// How the buffer of an output that keeps running out is made longer, and later shorter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferResizing {
    ByReopening,
    /// The stream follows `StreamHealth::buffer` as it plays.
    Seamless,
    /// The server decides.
    Never,
}

pub struct DriverRow {
    /// Its name in the `drivers` setting, and then other spellings.
    pub names: &'static [&'static str],
    pub role: DriverRole,
    pub resizing: BufferResizing,
    /// The name of another way to the same sound system, which a list of drivers implies after this one.
    pub fallback: Option<&'static str>,
    /// Reads and keeps what the driver needs of the environment. It runs on a calling thread before devices are listed
    /// or opened, since a thread of the library's own would race with the program's `setenv`.
    pub read_environment: fn(),
    /// Whether the user has pointed the program at a certain server or device in a way that only this driver knows.
    pub is_configured: fn() -> bool,
    /// Makes an instance, loading the system's library if need be.
    pub load: fn() -> Result<Box<dyn Driver>, String>,
}

impl DriverRow {
    const fn new(
        names: &'static [&'static str],
        role: DriverRole,
        load: fn() -> Result<Box<dyn Driver>, String>,
    ) -> Self {
        Self {
            names,
            role,
            resizing: BufferResizing::ByReopening,
            fallback: None,
            read_environment: || {},
            is_configured: || false,
            load,
        }
    }
}

/// One of this build's drivers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DriverId(usize);

impl DriverId {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..DRIVERS.len()).map(Self)
    }

    /// Those that are tried when the settings name none, best first.
    pub fn usual() -> impl Iterator<Item = Self> {
        Self::all().filter(|driver| driver.row().role == DriverRole::Usual)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|driver| driver.row().names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    pub fn has_hardware(self) -> bool {
        self.row().role != DriverRole::WithoutHardware
    }

    pub(crate) fn fallback(self) -> Option<Self> {
        Self::named(self.row().fallback?)
    }

    pub(super) fn index(self) -> usize {
        self.0
    }

    pub(super) fn row(self) -> &'static DriverRow {
        &DRIVERS[self.0]
    }

    pub(super) fn load(self) -> Result<Box<dyn Driver>, String> {
        (self.row().load)()
    }
}

impl fmt::Debug for DriverId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// What volume mixers and patch bays show for this program, and what servers remember its volume and output by.
fn program_name() -> String {
    let name = std::env::current_exe().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    name.unwrap_or("OpenAL".into())
}

/// Whether the user lets a sound server move streams between devices.
fn moves_are_allowed() -> bool {
    crate::settings::settings().pulse_allow_moves != Some(false)
}
