//! Devices in a web page. It has one output and one input, which the browser chooses and looks after, so there is
//! nothing to watch or to supervise. `ferral::device` plays on the output, since its mixer runs elsewhere.

use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::choice::DeviceChoice;
use super::convert::FrameFormat;
use super::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use super::drivers::DriverId;
use super::input::InputCallback;
use super::routing::DeviceRoute;
use super::stream::StreamCallback;
use super::supervisor::{DeviceNews, SupervisorConfig};
use super::watcher::DeviceSubscription;
use crate::os::page::{PagePort, PortState};
use ferral_dsp::pcm::{Channels, SampleType};

pub fn list(_: Direction) -> Arc<DeviceList> {
    let mut devices = DeviceList::default();
    devices.set(Direction::Output, vec![Endpoint::new("output", "Web Audio")], None);
    devices.set(Direction::Input, vec![Endpoint::new("input", "Microphone")], None);
    Arc::new(devices)
}

/// The rate is only known once a port is open.
pub fn choose(direction: Direction, name: Option<&str>, _: Option<&DeviceChoice>) -> Result<DeviceChoice, String> {
    let devices = list(direction);
    let endpoint = devices.of(direction)[0].clone();
    if name.is_some_and(|name| name != endpoint.name) {
        return Err(format!("the only device is {:?}", endpoint.name));
    }
    let driver = DriverId::named("null").expect("every build has this driver");
    let native = NativeFormat::stereo(48_000);
    Ok(DeviceChoice { driver, direction, devices, route: DeviceRoute::Default, target: None, endpoint, native })
}

pub fn devices_can_change() -> bool {
    false
}

pub fn changes(_: fn(&DeviceList, &DeviceList)) -> Option<DeviceSubscription> {
    None
}

/// What the browser last said of its output.
pub struct PageLatency(pub Duration);

impl PageLatency {
    pub fn at(&self, _clock: Duration) -> Duration {
        self.0
    }
}

static RECORDERS: Mutex<Vec<Weak<Mutex<Recording>>>> = Mutex::new(Vec::new());

struct Recording {
    config: SupervisorConfig,
    /// While it is wanted. Opening the port asks for the user's consent, and closing it lets the microphone go.
    stream: Option<(PagePort, InputCallback)>,
}

impl Recording {
    fn open(&self) -> Result<(PagePort, InputCallback), String> {
        let port = PagePort::open(true)?;
        match (self.config.stream.make_callback)(FrameFormat::new(port.rate(), Channels::Stereo), SampleType::F32)? {
            StreamCallback::Record(callback) => Ok((port, callback)),
            StreamCallback::Play(_) => Err("this is not an input".into()),
        }
    }

    fn lose(&mut self, cause: &str) {
        log::error!("cannot record: {cause}");
        self.stream = None;
        (self.config.notify)(DeviceNews::Lost(cause));
    }

    fn take_samples(&mut self) {
        let Some((port, callback)) = &mut self.stream else { return };
        while let Some(samples) = port.receive() {
            callback.take(&samples);
        }
        if let PortState::Failed(cause) = port.state() {
            self.lose(&cause);
        }
    }
}

/// Takes the place of an input's supervisor.
pub(super) struct PageRecorder {
    choice: DeviceChoice,
    recording: Arc<Mutex<Recording>>,
}

impl PageRecorder {
    pub fn start(choice: DeviceChoice, config: SupervisorConfig) -> Result<Self, String> {
        let recording = Arc::new(Mutex::new(Recording { config, stream: None }));
        RECORDERS.lock().push(Arc::downgrade(&recording));
        Ok(Self { choice, recording })
    }

    pub fn choice(&self) -> Option<DeviceChoice> {
        Some(self.choice.clone())
    }

    pub fn is_here(&self) -> bool {
        true
    }

    pub fn want(&self, is_wanted: bool) {
        let mut recording = self.recording.lock();
        match is_wanted.then(|| recording.open()).transpose() {
            Ok(stream) => recording.stream = stream,
            Err(cause) => recording.lose(&cause),
        }
    }
}

/// A turn's work for the inputs: moves what they have recorded into their rings.
pub fn take_recordings() {
    RECORDERS.lock().retain(|recording| recording.upgrade().map(|open| open.lock().take_samples()).is_some());
}
