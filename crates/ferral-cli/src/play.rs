//! `ferral play`: files follow one another on the device's clock, so an output and a WAV file get the same sound.

mod display;
mod sink;

use super::{Result, printable, tell};
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use display::Display;
use openal::abi::*;
use openal::ffi::client::{Device, PRESETS, Preset, Sound};
use sink::Sink;
use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The next file is opened this long before it is due.
const NOTICE: Duration = Duration::from_secs(1);
const ORBIT: Duration = Duration::from_secs(6);
/// A reverb has died away when it has been under one step of 16 bits for longer than any preset's delays.
const SILENCE: f64 = 1.0 / 32768.0;
const HUSH: Duration = Duration::from_millis(400);
const LONGEST_TAIL: Duration = Duration::from_secs(40);
const RATES: std::ops::RangeInclusive<i64> = 8_000..=192_000;

/// Play WAV and Ogg Vorbis files, or render them to a WAV file
///
/// The files follow one another without a gap. One that cannot be played is reported and skipped, and the exit
/// status is then 1.
#[derive(clap::Args)]
pub struct Options {
    /// The files to play
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Circle the sound round the listener, once in six seconds
    #[arg(long)]
    orbit: bool,
    /// Render for headphones
    #[arg(long)]
    hrtf: bool,
    /// Add the reverb of a standard preset, such as cave or concert-hall. An unknown name lists them all
    #[arg(long, value_name = "PRESET", value_parser = PresetParser, hide_possible_values = true)]
    reverb: Option<&'static Preset>,
    /// Write 16-bit stereo to a WAV file, as fast as possible, instead of playing
    #[arg(short, long, value_name = "OUT.wav", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// The rate to mix at [default: the output's, or with -o the first file's]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(i32).range(RATES))]
    rate: Option<i32>,
    /// The output to play on, as `ferral info` names it
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    device: Option<String>,
}

/// Takes a preset in any spelling, and offers the usual one to errors and completions.
#[derive(Clone)]
struct PresetParser;

impl PresetParser {
    fn usual() -> PossibleValuesParser {
        PossibleValuesParser::new(PRESETS.iter().map(|preset| &*preset.name.to_lowercase().replace('_', "-").leak()))
    }
}

impl TypedValueParser for PresetParser {
    type Value = &'static Preset;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        text: &OsStr,
    ) -> clap::error::Result<Self::Value> {
        let found = text.to_str().and_then(Preset::named);
        found
            .ok_or_else(|| Self::usual().parse_ref(command, argument, text).expect_err("each usual name is a preset's"))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        Some(Box::new(Self::usual().possible_values()?.collect::<Vec<_>>().into_iter()))
    }
}

struct Track<'a> {
    path: &'a Path,
    sound: Sound,
    /// On the device's clock.
    start: Duration,
}

/// The tracks go before the device that they are on.
struct Player<'a> {
    options: &'a Options,
    tracks: VecDeque<Track<'a>>,
    /// When the last track ends, on the device's clock.
    end: Duration,
    reverb: Option<ALuint>,
    display: Display,
    sink: Sink<'a>,
    device: Device,
}

impl<'a> Player<'a> {
    fn now(&self) -> Duration {
        self.device.time(ALC_DEVICE_CLOCK_SOFT)
    }

    /// Sets off from straight ahead, to the right.
    fn steer(&self, sound: &Sound, time: Duration) {
        if self.options.orbit {
            let (right, ahead) = (TAU * time.div_duration_f64(ORBIT)).sin_cos();
            sound.place([right as f32, 0.0, -ahead as f32]);
        }
    }

    fn add(&mut self, path: &'a Path) -> Result {
        let sound = self.device.stream(path)?;
        if self.options.orbit {
            sound.set(AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
        }
        self.reverb.inspect(|slot| sound.send_to(*slot));
        let start = self.end.max(self.now() + self.sink.lead());
        self.steer(&sound, start);
        sound.play_at(start);
        // Left to end by itself, a sound dies away from its last sample, on top of the first of the next.
        self.tracks.back().filter(|_| start == self.end).inspect(|last| last.sound.stop_at(start));
        self.end = start + sound.length();
        self.tracks.push_back(Track { path, sound, start });
        Ok(())
    }

    /// Lets the clock run on to `time`, and returns the greatest magnitude that was played meanwhile.
    fn run_until(&mut self, time: Duration) -> Result<f64> {
        let mut loudest = 0.0;
        while self.sink.advance(&self.device, time.saturating_sub(self.now()))? {
            let (now, peak) = (self.now(), self.device.take_peak());
            loudest = peak.max(loudest);
            self.tracks.retain(|track| !track.sound.has_stopped());
            self.tracks.iter().for_each(|track| self.steer(&track.sound, now));
            if let Some(Track { path, sound, start }) = self.tracks.front() {
                self.display.show(path, now.saturating_sub(*start), sound.length(), peak);
            }
        }
        Ok(loudest)
    }

    /// Plays on until all has been heard.
    fn finish(mut self) -> Result {
        self.run_until(self.end + self.device.time(ALC_DEVICE_LATENCY_SOFT) + self.sink.lead())?;
        while self.reverb.is_some()
            && self.now() < self.end + LONGEST_TAIL
            && self.run_until(self.now() + HUSH)? > SILENCE
        {}
        drop(self.display);
        self.sink.finish()
    }
}

/// The rate of the first file that can be played.
fn first_rate(files: &[PathBuf]) -> Result<i32> {
    let device = Device::offline(48_000, &[])?;
    let rate = files.iter().find_map(|path| Some(device.stream(path).ok()?.integer(AL_FREQUENCY)));
    Ok(rate.unwrap_or(48_000).clamp(*RATES.start() as i32, *RATES.end() as i32))
}

fn open(options: &Options) -> Result<(Device, Sink<'_>)> {
    let hrtf = options.hrtf.then_some([ALC_HRTF_SOFT, ALC_TRUE]);
    let Some(output) = &options.output else {
        let attributes: Vec<_> = hrtf.into_iter().chain(options.rate.map(|rate| [ALC_FREQUENCY, rate])).collect();
        return Ok((Device::open(options.device.as_deref(), &attributes)?, Sink::Output));
    };
    // Opening a pipe to compare it would wait for its other end.
    let is_output = |path: &PathBuf| path.is_file() && same_file::is_same_file(path, output).unwrap_or(false);
    if output.is_file() && options.files.iter().any(is_output) {
        return Err(format!("{output:?} is also one of the files to play"));
    }
    let device = Device::offline(options.rate.map_or_else(|| first_rate(&options.files), Ok)?, hrtf.as_slice())?;
    let sink = Sink::file(output, &device);
    Ok((device, sink))
}

pub fn play(options: &Options) -> Result {
    let (device, sink) = open(options)?;
    let reverb = options.reverb.map(|preset| device.reverb(preset));
    let mut player =
        Player { options, tracks: VecDeque::new(), end: Duration::ZERO, reverb, display: Display::new(), sink, device };
    let mut skipped = 0;
    for path in &options.files {
        if let Err(cause) = player.add(path) {
            player.display.aside(|| tell(printable(&cause)));
            skipped += 1;
        }
        player.run_until(player.end.saturating_sub(NOTICE))?;
    }
    if skipped == options.files.len() {
        return Err("there is nothing to play".into());
    }
    player.finish()?;
    if skipped == 0 { Ok(()) } else { Err(format!("{skipped} of {} files could not be played", options.files.len())) }
}
