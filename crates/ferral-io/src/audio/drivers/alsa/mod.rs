//! ALSA, through its library, which is loaded when it is first needed. A stream's own thread is its audio thread.

#[allow(unsafe_code)]
mod library;
#[allow(unsafe_code)]
mod pcm;

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{ChangeCallback, Driver, DriverRole, DriverRow};
use crate::audio::convert::FrameFormat;
use crate::audio::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use crate::audio::health::StreamHealth;
use crate::audio::input::InputCallback;
use crate::audio::output_callback::OutputCallback;
use crate::audio::stream::{StreamCallback, StreamRequest};
use crate::os::PerProcess;
use crate::settings;
use ferral_dsp::pcm::{Channels, SampleType, duration_of};
use library::{AlsaError, AlsaLibrary};
use pcm::AlsaPcm;

pub const ROW: DriverRow = DriverRow::new(&["alsa"], DriverRole::Usual, || {
    let library = AlsaLibrary::load()?;
    library.silence();
    Ok(Box::new(AlsaDriver(library)))
});

/// The longest that a stream sleeps before it checks whether it has been retired.
const WAIT_TIMEOUT: Duration = Duration::from_millis(100);

struct AlsaDriver(&'static AlsaLibrary);

/// Held while a device is opened, and while the watcher has one open for a look, which would make a card seem busy to
/// a stream. Some plug-ins also cannot be opened on two threads at once.
fn opening() -> &'static Mutex<()> {
    static OPENING: PerProcess<Mutex<()>> = PerProcess::empty();
    OPENING.get(Mutex::default)
}

/// Tells why the device of the settings is passed over. It is looked for at every listing, so only a change is told.
fn warn_if_new(direction: Direction, fault: Option<&str>) {
    static LAST_FAULTS: PerProcess<Mutex<[Option<String>; 2]>> = PerProcess::empty();
    let last =
        std::mem::replace(&mut LAST_FAULTS.get(Mutex::default).lock()[direction as usize], fault.map(Into::into));
    if let Some(cause) = fault.filter(|_| fault != last.as_deref()) {
        log::warn!("the ALSA device of the settings is passed over: {cause}");
    }
}

impl Driver for AlsaDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        let settings = settings::settings();
        let mut devices = DeviceList::default();
        for direction in Direction::BOTH {
            let (named, prefix, custom) = match direction {
                Direction::Output => {
                    (&settings.alsa_output, &settings.alsa_output_prefix, &settings.alsa_custom_outputs)
                }
                Direction::Input => (&settings.alsa_input, &settings.alsa_input_prefix, &settings.alsa_custom_inputs),
            };
            let mut cards = self.0.card_devices(direction, prefix.as_deref().unwrap_or("plughw:"));
            let default = self.default_device(direction, named.as_deref(), !cards.is_empty());
            let mut endpoints: Vec<_> = custom.iter().flatten().map(|(name, id)| Endpoint::new(id, name)).collect();
            // An id must stand for one device, and the user's name for it wins.
            cards.retain(|(id, _)| endpoints.iter().all(|custom| custom.id != *id));
            endpoints.extend(cards.into_iter().map(|(id, name)| Endpoint::new(id, name)));
            let id = default.as_ref().map(|default| default.id.clone());
            endpoints.extend(default.filter(|default| endpoints.iter().all(|listed| listed.id != default.id)));
            devices.set(direction, endpoints, id.as_deref());
        }
        Ok(devices)
    }

    /// ALSA tells of no changes, and has no default to follow.
    fn watch(&mut self, _: ChangeCallback) -> Duration {
        Duration::from_secs(3)
    }

    fn probe(&mut self, id: &str, direction: Direction) -> Result<NativeFormat, String> {
        let (_, format, _) = self.open(id, direction, SampleType::F32, Channels::Stereo, 48_000)?;
        let channels = if format.channels == 1 { Channels::Mono } else { Channels::Stereo };
        Ok(NativeFormat { rate: format.rate, channels, headphones: false })
    }

    fn run_stream(&mut self, request: &StreamRequest) -> Result<(), String> {
        let (id, config) = (request.device_id(), &request.config);
        let (mut pcm, format, sample) =
            self.open(id, request.direction(), config.sample, config.channels, request.rate())?;
        let sizes = pcm.choose_buffer(format.rate, config.period, request.buffer);
        let [period, buffer] = sizes.map_err(|error| self.describe(id, error))?;
        log::info!("{id:?} has periods of {period} frames, in a buffer of {buffer}");
        let bytes = vec![0; period * format.channels * sample.bytes()];
        let mut stream = AlsaStream { pcm, health: &request.health, rate: format.rate, period, buffer, bytes };
        let callback = request.callback(format, sample)?;
        stream.run(id, callback).map_err(|error| self.describe(id, error))
    }
}

impl AlsaDriver {
    fn describe(&self, id: &str, error: AlsaError) -> String {
        format!("{id}: {}", self.0.describe(error))
    }

    fn check_exists(&self, id: &str, direction: Direction) -> Result<(), String> {
        let _opening = opening().lock();
        match AlsaPcm::open(self.0, id, direction).map(drop) {
            Err(error) if error.0 != -libc::EBUSY => Err(self.describe(id, error)),
            _ => Ok(()),
        }
    }

    /// The one that the settings name, if it is there. ALSA has a `default` even where there is nothing to play on.
    fn default_device(&self, direction: Direction, named: Option<&str>, has_cards: bool) -> Option<Endpoint> {
        if let Some(id) = named.filter(|id| *id != "default") {
            let fault = self.check_exists(id, direction).err();
            warn_if_new(direction, fault.as_deref());
            if fault.is_none() {
                return Some(Endpoint::new(id, id));
            }
        }
        let exists = has_cards || self.check_exists("default", direction).is_ok();
        exists.then(|| Endpoint::new("default", "Default Audio Device"))
    }

    /// A device that has no format in common with Ferral, such as one of 24 bits in 3 bytes, is put behind `plug`.
    fn open(
        &self,
        id: &str,
        direction: Direction,
        sample: SampleType,
        channels: Channels,
        rate: u32,
    ) -> Result<(AlsaPcm, FrameFormat, SampleType), String> {
        let attempt = |name: &str| {
            let _opening = opening().lock();
            let mut pcm = AlsaPcm::open(self.0, name, direction)?;
            let (format, sample) = pcm.choose_format(sample, channels, rate)?;
            Ok((pcm, format, sample))
        };
        let opened = attempt(id).or_else(|error: AlsaError| match error.0 == -libc::EINVAL && !id.contains('\'') {
            true => attempt(&format!("plug:'{id}'")).map_err(|_| error),
            false => Err(error),
        });
        opened.map_err(|error| self.describe(id, error))
    }
}

struct AlsaStream<'a> {
    pcm: AlsaPcm,
    health: &'a StreamHealth,
    rate: u32,
    /// In frames.
    period: usize,
    buffer: usize,
    /// Room for a period.
    bytes: Vec<u8>,
}

impl AlsaStream<'_> {
    fn run(&mut self, id: &str, mut callback: StreamCallback) -> Result<(), AlsaError> {
        let is_input = matches!(callback, StreamCallback::Record(_));
        if is_input {
            self.pcm.start()?;
        }
        let mut has_moved_sound = false;
        while !self.health.is_retired() {
            let outcome = self.await_period().and_then(|available| match &mut callback {
                StreamCallback::Play(callback) => self.play(available, callback),
                StreamCallback::Record(callback) => self.record(available, callback),
            });
            match outcome {
                Ok(()) if !std::mem::replace(&mut has_moved_sound, true) => self.health.note_device(id),
                Ok(()) => {}
                Err(AlsaError(code)) if code == -libc::EAGAIN => {}
                Err(error) => {
                    self.pcm.recover(error)?;
                    if error.0 == -libc::EPIPE {
                        self.health.note_underrun();
                    }
                    if is_input {
                        // It may have resumed by itself.
                        _ = self.pcm.start();
                    }
                }
            }
        }
        Ok(())
    }

    /// The frames that can be moved, which are at least a period.
    fn await_period(&self) -> Result<usize, AlsaError> {
        let has_woken = self.pcm.wait(WAIT_TIMEOUT)? > 0;
        let available = self.pcm.available()?;
        if available >= self.period {
            return Ok(available.min(self.buffer));
        }
        // A plug-in that wakes too soon would otherwise keep a real-time thread spinning.
        if has_woken {
            std::thread::sleep(Duration::from_millis(1));
        }
        Err(AlsaError(-libc::EAGAIN))
    }

    fn play(&mut self, available: usize, callback: &mut OutputCallback) -> Result<(), AlsaError> {
        let delay = self.pcm.delay().unwrap_or(self.buffer - available);
        let now = Instant::now();
        for index in 0..available / self.period {
            if !self.health.note_callback(now) {
                break;
            }
            callback.fill(&mut self.bytes, now + duration_of(delay + index * self.period, self.rate));
            let mut written = 0;
            while written < self.bytes.len() && !self.health.is_retired() {
                match self.pcm.write(&self.bytes[written..]) {
                    Err(AlsaError(code)) if code != -libc::EAGAIN => return Err(AlsaError(code)),
                    Ok(0) | Err(_) => std::thread::sleep(Duration::from_millis(1)),
                    Ok(bytes) => written += bytes,
                }
            }
        }
        Ok(())
    }

    fn record(&mut self, available: usize, callback: &mut InputCallback) -> Result<(), AlsaError> {
        for _ in 0..available / self.period {
            let filled = self.pcm.read(&mut self.bytes)?;
            if self.health.note_callback(Instant::now()) {
                callback.take(&self.bytes[..filled]);
            }
        }
        Ok(())
    }
}
