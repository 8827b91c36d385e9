//! `ferral heads`: lets a player choose an HRTF by ear.

use crate::config::ConfigEditor;
use crate::sink::{PlaySink, SinkOptions};
use crate::speakers::keep_dry;
use crate::test_sound::{self, RATE};
use crate::{CliResult, printable, say, tell};
use clap::ValueHint;
use ferral::{Audio, Channels, Sound, Source, Spatialize};
use ferral_io::settings::{StereoEncoding, settings};
use std::f64::consts::TAU;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(500);
const QUESTION: &str = "Type a number to keep that head, `p NUMBER` to hear one again, `r` for all, or `q` to quit.";

/// Choose by ear the head (HRTF) that headphones are rendered for
///
/// Plays a sound that circles you through each head in turn: from ahead to the right, behind, the left, and ahead
/// again. Keep the one with which the circle is roundest, and front and back are easiest to tell apart. It is saved as
/// default-hrtf. Enter skips to the next head. To have more to choose from, put .sofa or .mhr files in
/// ~/.local/share/openal/hrtf.
#[derive(clap::Args)]
pub struct HeadsOptions {
    /// Save this head, by its name or number, and ask nothing. Without -o, nothing is played
    #[arg(long, value_name = "HEAD")]
    choose: Option<String>,
    /// Play this file in place of bursts of noise
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    sound: Option<PathBuf>,
    /// How long one circle takes
    #[arg(long, value_name = "SECONDS", default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=60))]
    seconds: u64,
    #[command(flatten)]
    sink: SinkOptions,
}

/// The lines that the player types.
struct Answers {
    lines: Receiver<String>,
    /// Those of a terminal are heeded at once, and those of a pipe when all has been played.
    can_interrupt: bool,
}

impl Answers {
    fn from_standard_input() -> Self {
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            io::stdin().lines().map_while(io::Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { lines, can_interrupt: io::stdin().is_terminal() }
    }

    fn interruption(&self) -> Option<String> {
        if self.can_interrupt { self.lines.try_recv().ok() } else { None }
    }
}

struct Audition<'a> {
    options: &'a HeadsOptions,
    heads: &'a [String],
    audio: Audio,
    sink: PlaySink<'a>,
    sound: Sound,
    /// There are none when rendering to a file.
    answers: Option<Answers>,
}

impl Audition<'_> {
    fn start(&self, head: &str) -> ferral::Result<Source> {
        self.sink.reconfigure(&self.audio, &self.options.sink, ferral::Options::new().hrtf_named(head))?;
        let mut source = self.audio.source(&self.sound)?;
        source.set_spatialize(Spatialize::On)?;
        source.set_looping(true)?;
        source.set_position([0.0, 0.0, -1.0])?;
        keep_dry(&self.audio, &mut source)?;
        source.play()?;
        Ok(source)
    }

    /// Plays one circle and a pause. Returns the line that cut it short, if one did.
    fn circle(&mut self, index: usize) -> CliResult<Option<String>> {
        let head = &self.heads[index];
        let source = self.start(head).map_err(|error| error.to_string())?;
        if self.audio.output().hrtf.as_ref() != Some(head) {
            tell(printable(&format!("cannot play through {head:?}; FERRAL_LOGLEVEL=warn shows why")));
            return Ok(None);
        }
        let start = self.audio.clock();
        let time = if self.answers.is_none() { format!("  (at {:.1} s)", start.as_secs_f64()) } else { String::new() };
        say(printable(&format!("{}. {head}{time}", index + 1)));
        let lap = Duration::from_secs(self.options.seconds);
        source.stop_at(start + lap);
        while self.sink.advance(&self.audio, (start + lap + PAUSE).saturating_sub(self.audio.clock()))? {
            let (right, ahead) = (TAU * (self.audio.clock() - start).div_duration_f64(lap)).sin_cos();
            source.set_position([right as f32, 0.0, -ahead as f32]).map_err(|error| error.to_string())?;
            if let Some(line) = self.answers.as_ref().and_then(Answers::interruption) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Plays the heads, and then does as the player says until one is chosen or the player gives up.
    fn run(&mut self) -> CliResult<Option<usize>> {
        let all = 0..self.heads.len();
        let mut to_play = all.clone();
        loop {
            let line = if let Some(index) = to_play.next() {
                self.circle(index)?.unwrap_or_default()
            } else {
                let Some(answers) = &self.answers else { return Ok(None) };
                say(QUESTION);
                let Ok(line) = answers.lines.recv() else { return Ok(None) };
                line
            };
            match line.trim() {
                "" => {}
                "q" | "Q" => return Ok(None),
                "r" | "R" => to_play = all.clone(),
                answer => match (find(self.heads, answer), find(self.heads, answer.trim_start_matches(['p', 'P']))) {
                    (Ok(index), _) => return Ok(Some(index)),
                    (_, Ok(index)) => to_play = index..index + 1,
                    (Err(cause), _) => tell(cause),
                },
            }
        }
    }
}

/// By its name, or else by its number.
fn find(heads: &[String], wanted: &str) -> CliResult<usize> {
    let wanted = wanted.trim();
    let numbered = wanted.parse().ok().filter(|number| (1..=heads.len()).contains(number)).map(|number| number - 1);
    let found = heads.iter().position(|head| head.eq_ignore_ascii_case(wanted)).or(numbered);
    found.ok_or_else(|| format!("there is no head {wanted:?}; they are numbered from 1 to {}", heads.len()))
}

fn listen(options: &HeadsOptions, heads: &[String]) -> CliResult<Option<usize>> {
    options.sink.check_apart_from(options.sound.as_slice())?;
    let (audio, sink) = PlaySink::open(&options.sink, ferral::Options::new().hrtf(true))?;
    let sound = match &options.sound {
        Some(path) => audio.stream(path),
        None => audio.sound(&test_sound::noise_beat(), Channels::Mono, RATE),
    };
    let sound = sound.map_err(|error| printable(&error.to_string()))?;
    let answers = options.sink.output.is_none().then(Answers::from_standard_input);
    if answers.is_some() {
        say("Put on headphones. The sound sets off ahead of you, and circles to the right. Enter skips a head.");
    }
    let mut audition = Audition { options, heads, audio, sink, sound, answers };
    let chosen = audition.run()?;
    audition.sink.finish()?;
    Ok(chosen)
}

pub fn run(options: &HeadsOptions) -> CliResult {
    let heads = ferral::system::hrtfs();
    let mut chosen = options.choose.as_deref().map(|wanted| find(&heads, wanted)).transpose()?;
    if chosen.is_none() || options.sink.output.is_some() {
        chosen = listen(options, &heads)?.or(chosen);
    }
    let Some(index) = chosen else {
        say("Nothing was changed. `ferral heads --choose NUMBER` saves a head.");
        return Ok(());
    };
    ConfigEditor::open(None, None)?.set("default-hrtf", heads[index].as_ref())?;
    let settings = settings();
    let switches = [settings.headphones, settings.hrtf, settings.force_hrtf];
    if settings.stereo_encoding != Some(StereoEncoding::Hrtf) && !switches.contains(&Some(true)) {
        say(
            "Games use it on headphones that the system knows of. For others: ferral config set stereo-mode headphones",
        );
    }
    Ok(())
}
