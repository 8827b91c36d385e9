//! The calls to cpal. A stream is built and dropped on its own thread, and called back on one of cpal's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, DeviceType, ErrorKind, SampleFormat, SupportedBufferSize};

use super::negotiate::{CpalOffer, CpalSystem, CpalTerms, CpalWish};
use crate::audio::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use crate::audio::drivers::{Driver, DriverRole, DriverRow};
use crate::audio::health::StreamHealth;
use crate::audio::stream::{StreamCallback, StreamRequest};
use ferral_dsp::pcm::{SampleType, duration_of};

#[cfg(windows)]
const SYSTEM: (CpalSystem, &[&str]) = (CpalSystem::Wasapi, &["wasapi", "mmdevapi"]);
#[cfg(target_vendor = "apple")]
const SYSTEM: (CpalSystem, &[&str]) = (CpalSystem::CoreAudio, &["core", "coreaudio"]);
#[cfg(target_os = "android")]
const SYSTEM: (CpalSystem, &[&str]) = (CpalSystem::AAudio, &["aaudio", "oboe"]);

pub const ROW: DriverRow = DriverRow::new(SYSTEM.1, DriverRole::Usual, || {
    Ok(Box::new(CpalDriver {
        #[cfg(windows)]
        _apartment: crate::os::ComApartment::join()?,
        host: cpal::default_host(),
    }))
});

const SAMPLE_FORMATS: [(SampleType, SampleFormat); 7] = [
    (SampleType::F32, SampleFormat::F32),
    (SampleType::I32, SampleFormat::I32),
    (SampleType::I16, SampleFormat::I16),
    (SampleType::U8, SampleFormat::U8),
    (SampleType::U32, SampleFormat::U32),
    (SampleType::U16, SampleFormat::U16),
    (SampleType::I8, SampleFormat::I8),
];

struct CpalDriver {
    host: cpal::Host,
    #[cfg(windows)]
    _apartment: crate::os::ComApartment,
}

impl Driver for CpalDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        let mut devices = DeviceList::default();
        for direction in Direction::BOTH {
            let found = self.all(direction).map_err(|error| error.to_string())?;
            let default = self.default(direction).as_ref().and_then(endpoint);
            devices.set(direction, found.iter().filter_map(endpoint).collect(), default.map(|it| it.id).as_deref());
        }
        Ok(devices)
    }

    fn probe(&mut self, id: &str, direction: Direction) -> Result<NativeFormat, String> {
        let probe = || {
            let device = self.find(id, direction)?;
            let config = own_config(&device, direction)?;
            let kind = device.description().map(|description| description.device_type());
            Ok(NativeFormat {
                rate: config.sample_rate(),
                channels: SYSTEM.0.native_channels(config.channels().into()),
                headphones: matches!(kind, Ok(DeviceType::Headphones | DeviceType::Headset)),
            })
        };
        probe().map_err(|error: cpal::Error| error.to_string())
    }

    fn run_stream(&mut self, request: &StreamRequest) -> Result<(), String> {
        let device = self.find(request.device_id(), request.direction()).map_err(|error| error.to_string())?;
        let terms = negotiate(&device, request).map_err(|error| error.to_string())?;
        let callback = request.callback(terms.format, terms.sample)?;
        let stream = build(&device, &terms, callback, &request.health);
        let _stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(|error| error.to_string())?;
        request.health.note_device(request.device_id());
        request.health.hold(request.buffer, |_| {});
        Ok(())
    }
}

impl CpalDriver {
    fn default(&self, direction: Direction) -> Option<cpal::Device> {
        match direction {
            Direction::Output => self.host.default_output_device(),
            Direction::Input => self.host.default_input_device(),
        }
    }

    /// Android routes the default by itself, and only lists its devices to Java.
    fn all(&self, direction: Direction) -> Result<Vec<cpal::Device>, cpal::Error> {
        Ok(match direction {
            _ if SYSTEM.0 == CpalSystem::AAudio => self.default(direction).into_iter().collect(),
            Direction::Output => self.host.output_devices()?.collect(),
            Direction::Input => self.host.input_devices()?.collect(),
        })
    }

    fn find(&self, id: &str, direction: Direction) -> Result<cpal::Device, cpal::Error> {
        let has_id = |device: &cpal::Device| device.id().is_ok_and(|own| own.id() == id);
        self.all(direction)?.into_iter().find(has_id).ok_or(ErrorKind::DeviceNotAvailable.into())
    }
}

fn endpoint(device: &cpal::Device) -> Option<Endpoint> {
    Some(Endpoint::new(device.id().ok()?.id(), device.description().ok()?.name()))
}

/// The format that the device runs in now.
fn own_config(device: &cpal::Device, direction: Direction) -> Result<cpal::SupportedStreamConfig, cpal::Error> {
    match direction {
        Direction::Output => device.default_output_config(),
        Direction::Input => device.default_input_config(),
    }
}

fn negotiate(device: &cpal::Device, request: &StreamRequest) -> Result<CpalTerms, cpal::Error> {
    let ranges: Vec<_> = match request.direction() {
        Direction::Output => device.supported_output_configs()?.collect(),
        Direction::Input => device.supported_input_configs()?.collect(),
    };
    let offer = |range: &cpal::SupportedStreamConfigRange| {
        Some(CpalOffer {
            channels: range.channels().into(),
            rates: range.min_sample_rate()..=range.max_sample_rate(),
            sample: SAMPLE_FORMATS.iter().find(|row| row.1 == range.sample_format())?.0,
            periods: match *range.buffer_size() {
                SupportedBufferSize::Range { min, max } => Some(min..=max),
                SupportedBufferSize::Unknown => None,
            },
        })
    };
    let offers: Vec<_> = ranges.iter().filter_map(offer).collect();
    let own = own_config(device, request.direction())?;
    let config = &request.config;
    let wish =
        CpalWish { rate: request.rate(), channels: config.channels, sample: config.sample, buffer: request.buffer };
    let terms = SYSTEM.0.negotiate(&offers, own.sample_rate(), own.channels().into(), wish);
    terms.ok_or(ErrorKind::UnsupportedConfig.into())
}

fn build(
    device: &cpal::Device,
    terms: &CpalTerms,
    callback: StreamCallback,
    health: &Arc<StreamHealth>,
) -> Result<cpal::Stream, cpal::Error> {
    let CpalTerms { format, sample, frames } = *terms;
    let config = cpal::StreamConfig {
        channels: format.channels as u16,
        sample_rate: format.rate,
        buffer_size: BufferSize::Fixed(frames),
    };
    let encoding = SAMPLE_FORMATS.iter().find(|row| row.0 == sample).map_or(SampleFormat::F32, |row| row.1);
    let length = move |data: &cpal::Data| duration_of(data.len() / format.channels, format.rate);
    let mut timer = CallbackTimer { health: Arc::clone(health), two_callbacks: Duration::MAX };
    let health = Arc::clone(health);
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        ErrorKind::Xrun => health.note_underrun(),
        _ => health.fail(error.to_string()),
    };
    match callback {
        StreamCallback::Play(mut callback) => {
            // cpal hands over silence.
            let on_data = move |data: &mut cpal::Data, info: &cpal::OutputCallbackInfo| {
                let now = Instant::now();
                let ahead = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
                if timer.note_callback(now, length(data)) {
                    callback.fill(data.bytes_mut(), now + ahead);
                }
            };
            device.build_output_stream_raw(config, encoding, on_data, on_error, None)
        }
        StreamCallback::Record(mut callback) => {
            let on_data = move |data: &cpal::Data, _: &cpal::InputCallbackInfo| {
                if timer.note_callback(Instant::now(), length(data)) {
                    callback.take(data.bytes());
                }
            };
            device.build_input_stream_raw(config, encoding, on_data, on_error, None)
        }
    }
}

/// Infers underruns from the time between callbacks, because not every system reports them.
struct CallbackTimer {
    health: Arc<StreamHealth>,
    /// Twice the shortest: a device may insist on a longer period than was asked for.
    two_callbacks: Duration,
}

impl CallbackTimer {
    fn note_callback(&mut self, now: Instant, length: Duration) -> bool {
        self.two_callbacks = self.two_callbacks.min(2 * length);
        if self.health.quiet_for() > self.two_callbacks.max(self.health.buffer()) {
            self.health.note_underrun();
        }
        self.health.note_callback(now)
    }
}
