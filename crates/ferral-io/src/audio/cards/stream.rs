//! A cpal stream: built and dropped on its holder, and pumped on a thread of cpal's.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, StreamTrait};

use super::negotiate::negotiate;
use crate::audio::line::{StreamCallback, StreamConfig, StreamHealth};
use crate::settings::Driver;
use ferral_dsp::pcm::duration_of;

/// How long ALSA may give errors and still recover. Its PulseAudio plug-in gives them at a start and after an underrun,
/// until the server has first told its latency.
const PASSING_ERRORS: Duration = Duration::from_millis(250);

/// Holds a stream until it is given up.
pub fn run(
    driver: Driver,
    device: &cpal::Device,
    job: &StreamConfig,
    vitals: &Arc<StreamHealth>,
) -> Result<(), String> {
    let terms = negotiate(driver, device, job, vitals.buffer).map_err(|error| error.to_string())?;
    let (shape, mut pace) = (terms.shape, Pace::new(vitals));
    let length = move |data: &cpal::Data| duration_of(data.len() / shape.count, shape.rate);
    let stream = match job.pump(shape, terms.sample)? {
        StreamCallback::Play(mut fill) => {
            // cpal hands over silence.
            let callback = move |data: &mut cpal::Data, info: &cpal::OutputCallbackInfo| {
                let ahead = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
                let heard = Instant::now() + ahead + length(data);
                if pace.beat(length(data)) {
                    fill(data.bytes_mut(), heard);
                }
            };
            device.build_output_stream_raw(terms.config, terms.format, callback, on_error(driver, vitals), None)
        }
        StreamCallback::Record(mut take) => {
            let callback = move |data: &cpal::Data, _: &cpal::InputCallbackInfo| {
                if pace.beat(length(data)) {
                    take(data.bytes());
                }
            };
            device.build_input_stream_raw(terms.config, terms.format, callback, on_error(driver, vitals), None)
        }
    };
    let _stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(|error| error.to_string())?;
    let (release, released) = mpsc::channel();
    vitals.on_retirement(move || _ = release.send(()));
    _ = released.recv();
    Ok(())
}

/// Infers underruns from the time between callbacks, because only ALSA reports them.
struct Pace {
    vitals: Arc<StreamHealth>,
    /// Two of the shortest callbacks: a device may insist on a longer period than was asked for.
    held: Duration,
}

impl Pace {
    fn new(vitals: &Arc<StreamHealth>) -> Self {
        Self { vitals: Arc::clone(vitals), held: Duration::MAX }
    }

    fn beat(&mut self, length: Duration) -> bool {
        self.held = self.held.min(2 * length);
        if self.vitals.quiet_for() > self.held.max(self.vitals.buffer) {
            self.vitals.note_underrun();
        }
        self.vitals.beat()
    }
}

/// Fails the stream for an error that ends it, or that lasts.
fn on_error(driver: Driver, vitals: &Arc<StreamHealth>) -> impl FnMut(cpal::Error) + Send + use<> {
    let (vitals, mut spell) = (Arc::clone(vitals), None::<Instant>);
    move |error| match error.kind() {
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        ErrorKind::Xrun if vitals.failure().is_none() => vitals.note_underrun(),
        kind if driver == Driver::Alsa && kind != ErrorKind::DeviceNotAvailable => {
            // A callback ends a spell of errors.
            spell.take_if(|began| began.elapsed() > vitals.quiet_for());
            if spell.get_or_insert_with(Instant::now).elapsed() > PASSING_ERRORS {
                vitals.fail(error.to_string());
            }
            // cpal would try again at once, on a real-time thread, until the stream is dropped.
            std::thread::sleep(Duration::from_millis(1));
        }
        _ => vitals.fail(error.to_string()),
    }
}
