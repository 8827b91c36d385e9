//! `ferral play`: files follow one another on the device's clock, so an output and a WAV file get the same sound.

mod display;

use super::sink::{PlaySink, SinkOptions};
use super::{CliResult, printable, tell};
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use display::Display;
use ferral::effects::PRESETS;
use ferral::{Audio, EffectSlot, Meter, Offline, Preset, Source, SourceState, Spatialize};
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

/// Play WAV, Ogg, FLAC and MP3 files, or render them to a WAV file
///
/// The files follow one another without a gap. One that cannot be played is reported and skipped, and the exit
/// status is then 1.
#[derive(clap::Args)]
pub struct PlayArguments {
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
    /// The rate to mix at [default: the output's, or with -o the first file's]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(RATES))]
    rate: Option<u32>,
    #[command(flatten)]
    sink: SinkOptions,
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

struct QueuedTrack<'a> {
    path: &'a Path,
    source: Source,
    /// On the device's clock.
    start: Duration,
}

struct FilePlayer<'a> {
    options: &'a PlayArguments,
    tracks: VecDeque<QueuedTrack<'a>>,
    /// When the last track ends, on the device's clock.
    end: Duration,
    reverb: Option<EffectSlot>,
    display: Display,
    sink: PlaySink<'a>,
    audio: Audio,
}

impl<'a> FilePlayer<'a> {
    /// Sets off from straight ahead, to the right.
    fn steer(&self, source: &Source, time: Duration) -> ferral::Result {
        if !self.options.orbit {
            return Ok(());
        }
        let (right, ahead) = (TAU * time.div_duration_f64(ORBIT)).sin_cos();
        source.set_position([right as f32, 0.0, -ahead as f32])
    }

    fn add(&mut self, path: &'a Path) -> ferral::Result {
        let mut source = self.audio.source(&self.audio.stream(path)?)?;
        if self.options.orbit {
            source.set_spatialize(Spatialize::On)?;
        }
        if let Some(reverb) = &self.reverb {
            source.send_to(reverb)?;
        }
        let start = self.end.max(self.audio.clock() + self.sink.lead());
        self.steer(&source, start)?;
        source.play_at(start)?;
        // Left to end by itself, a sound dies away from its last sample, on top of the first of the next.
        if let Some(last) = self.tracks.back().filter(|_| start == self.end) {
            last.source.stop_at(start);
        }
        self.end = start + source.sound().duration();
        self.tracks.push_back(QueuedTrack { path, source, start });
        Ok(())
    }

    /// Lets the clock run on to `time`, and returns the greatest magnitude that was played meanwhile.
    fn run_until(&mut self, time: Duration) -> CliResult<f64> {
        let mut loudest = 0.0;
        while self.sink.advance(&self.audio, time.saturating_sub(self.audio.clock()))? {
            let (now, peak) = (self.audio.clock(), self.audio.meter(Meter::PeakLevel));
            loudest = peak.max(loudest);
            self.tracks.retain(|track| track.source.state() == SourceState::Playing);
            for track in &self.tracks {
                self.steer(&track.source, now).map_err(|error| error.to_string())?;
            }
            if let Some(QueuedTrack { path, source, start }) = self.tracks.front() {
                self.display.show(path, now.saturating_sub(*start), source.sound().duration(), peak);
            }
        }
        Ok(loudest)
    }

    /// Plays on until all has been heard.
    fn finish(mut self) -> CliResult {
        self.run_until(self.end + self.audio.latency() + self.sink.lead())?;
        while self.reverb.is_some()
            && self.audio.clock() < self.end + LONGEST_TAIL
            && self.run_until(self.audio.clock() + HUSH)? > SILENCE
        {}
        drop(self.display);
        self.sink.finish()
    }
}

/// The rate of the first file that can be played.
fn first_rate(files: &[PathBuf]) -> Option<u32> {
    let audio = Offline::<i16>::new(48_000).ok()?;
    let rate = files.iter().find_map(|path| Some(audio.stream(path).ok()?.rate()))?;
    Some(rate.clamp(*RATES.start() as u32, *RATES.end() as u32))
}

fn open(options: &PlayArguments) -> CliResult<(Audio, PlaySink<'_>)> {
    let mut wanted = ferral::Options::new();
    if options.hrtf {
        wanted = wanted.hrtf(true);
    }
    if let Some(rate) = options.rate.or_else(|| options.sink.output.as_ref().and_then(|_| first_rate(&options.files))) {
        wanted = wanted.rate(rate);
    }
    options.sink.check_apart_from(&options.files)?;
    PlaySink::open(&options.sink, wanted)
}

pub fn play(options: &PlayArguments) -> CliResult {
    let (audio, sink) = open(options)?;
    let reverb = options.reverb.map(|preset| audio.effect(&preset.settings())).transpose();
    let reverb = reverb.map_err(|error| error.to_string())?;
    let mut player = FilePlayer {
        options,
        tracks: VecDeque::new(),
        end: Duration::ZERO,
        reverb,
        display: Display::new(),
        sink,
        audio,
    };
    let mut skipped = 0;
    for path in &options.files {
        if let Err(cause) = player.add(path) {
            player.display.aside(|| tell(printable(&cause.to_string())));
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
