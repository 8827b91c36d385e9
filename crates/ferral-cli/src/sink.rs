//! What makes the clock run: an output by itself, or rendering into a WAV file.

use crate::{CliResult, cannot_write, tell};
use clap::ValueHint;
use ferral::{Audio, DeviceState, Offline, Options};
use ferral_dsp::pcm::SampleType;
use ferral_io::files::WavWriter;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How far the clock runs between two moves of an orbit.
const STEP: Duration = Duration::from_millis(20);

// Where the sound goes. A doc comment here would replace the help of the subcommands that have these.
#[derive(clap::Args)]
pub struct SinkOptions {
    /// Write a 16-bit WAV file, as fast as possible, instead of playing
    #[arg(short, long, value_name = "OUT.wav", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// The output to play on, as `ferral info` names it
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    device: Option<String>,
}

impl SinkOptions {
    /// Refuses to write over a file that is to be played.
    pub fn check_apart_from(&self, inputs: &[PathBuf]) -> CliResult {
        let Some(output) = &self.output else { return Ok(()) };
        // Opening a pipe to compare it would wait for its other end.
        let is_output = |path: &PathBuf| path.is_file() && same_file::is_same_file(path, output).unwrap_or(false);
        if output.is_file() && inputs.iter().any(is_output) {
            return Err(format!("{output:?} is also one of the files to play"));
        }
        Ok(())
    }
}

pub enum PlaySink<'a> {
    Output,
    File(Box<Rendering<'a>>),
}

pub struct Rendering<'a> {
    path: &'a Path,
    audio: Offline<i16>,
    rate: u32,
    channels: usize,
    /// `None` until there is sound, so that a file is not replaced for nothing.
    writer: Option<WavWriter>,
    /// The frames of the mixer's own delay that are still to be dropped.
    delay: usize,
    began: Instant,
}

fn frames_in(time: Duration, rate: u32) -> usize {
    (time.as_secs_f64() * f64::from(rate)).round() as usize
}

impl Rendering<'_> {
    fn writer(&mut self) -> io::Result<&mut WavWriter> {
        let writer = match self.writer.take() {
            Some(writer) => writer,
            None => WavWriter::new(File::create(self.path)?, self.rate, self.audio.output().channels, SampleType::I16)?,
        };
        Ok(self.writer.insert(writer))
    }

    fn write(&mut self, frames: usize) -> io::Result<()> {
        let mut block = vec![0; frames * self.channels];
        self.audio.render(&mut block).map_err(io::Error::other)?;
        let dropped = self.delay.min(frames);
        self.delay -= dropped;
        let samples: Vec<f32> =
            block[dropped * self.channels..].iter().map(|sample| f32::from(*sample) / 32768.0).collect();
        self.writer()?.write(&samples)
    }
}

impl<'a> PlaySink<'a> {
    pub fn open(place: &'a SinkOptions, options: Options) -> CliResult<(Audio, Self)> {
        match &place.output {
            Some(path) => Self::file(path, &options),
            None => Self::output(place.device.as_deref(), options),
        }
    }

    /// Changes the options that it was opened with.
    pub fn reconfigure(&self, audio: &Audio, place: &SinkOptions, options: Options) -> ferral::Result {
        match (self, &place.device) {
            (Self::File(rendering), _) => rendering.audio.reconfigure(&options),
            (Self::Output, Some(name)) => audio.reopen(&options.device(name)),
            (Self::Output, None) => audio.reopen(&options),
        }
    }

    /// Opens the output of this name, or the default.
    fn output(name: Option<&str>, options: Options) -> CliResult<(Audio, Self)> {
        let audio = match name {
            Some(name) => Audio::open_with(&options.device(name))
                .map_err(|_| format!("cannot open the output {name:?}; `ferral info` lists those that there are")),
            None => Audio::open_with(&options)
                .map_err(|_| "there is no sound output to open; FERRAL_LOGLEVEL=warn shows why".to_owned()),
        };
        Ok((audio?, Self::Output))
    }

    fn file(path: &'a Path, options: &Options) -> CliResult<(Audio, Self)> {
        let offline = Offline::with(options).map_err(|error| format!("cannot render: {error}"))?;
        let audio = Audio::clone(&offline);
        let output = audio.output();
        let rendering = Rendering {
            path,
            audio: offline,
            rate: output.rate,
            channels: output.channels.count(),
            writer: None,
            delay: frames_in(audio.latency(), output.rate),
            began: Instant::now(),
        };
        Ok((audio, Self::File(Box::new(rendering))))
    }

    /// How far ahead of the clock a start must be, to be on time.
    pub fn lead(&self) -> Duration {
        if matches!(self, Self::Output) { 3 * STEP } else { Duration::ZERO }
    }

    /// Has the clock run a step toward a time that is `left` away. False if it is there.
    pub fn advance(&mut self, audio: &Audio, left: Duration) -> CliResult<bool> {
        match self {
            Self::Output if left.is_zero() => return Ok(false),
            Self::Output if audio.state() == DeviceState::Disconnected => return Err("the output has gone away".into()),
            Self::Output => std::thread::sleep(STEP),
            Self::File(rendering) => match frames_in(left.min(STEP), rendering.rate) {
                0 => return Ok(false),
                frames => rendering.write(frames).map_err(cannot_write(rendering.path))?,
            },
        }
        Ok(true)
    }

    pub fn finish(self) -> CliResult {
        let Self::File(mut rendering) = self else { return Ok(()) };
        let Rendering { path, began, .. } = *rendering;
        let seconds = rendering.writer().map_err(cannot_write(path))?.seconds();
        tell(format!("wrote {path:?}: {seconds:.1} s, at {:.0}x real time", seconds / began.elapsed().as_secs_f64()));
        Ok(())
    }
}
