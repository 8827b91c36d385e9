//! `ferral speakers`: plays through each speaker in turn, and prints its name.

use crate::sink::{PlaySink, SinkOptions};
use crate::test_sound::{self, RATE};
use crate::{CliResult, printable, say};
use ferral::{Audio, Channels, DirectChannels, Filter, Source};
use ferral_dsp::pcm::Speaker;
use ferral_io::settings::{self, settings};
use std::time::Duration;

const BEATS: usize = 4;
const PAUSE: Duration = Duration::from_millis(500);

/// Play through each speaker in turn, and print its name
///
/// The layout is the one that games get. If a sound comes from another speaker than the one that is named, a cable or
/// the system's setup is wrong.
#[derive(clap::Args)]
pub struct SpeakersOptions {
    /// The layout to play, such as stereo, quad, 5.1 or 7.1 [default: the `channels` setting, or the output's]
    #[arg(long, value_name = "LAYOUT", value_parser = settings::channels_named)]
    channels: Option<Channels>,
    #[command(flatten)]
    sink: SinkOptions,
}

/// "front left" for `FrontLeft`.
fn name_of(speaker: Speaker) -> String {
    if speaker == Speaker::Lfe {
        return "subwoofer".into();
    }
    let mut name = String::new();
    for letter in format!("{speaker:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push(' ');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// A source that plays on one channel of the output alone.
fn play_on(audio: &Audio, layout: Channels, channel: usize) -> ferral::Result<Source> {
    let is_subwoofer = layout.speakers()[channel] == Speaker::Lfe;
    let signal = if is_subwoofer { test_sound::bass_beat() } else { test_sound::noise_beat() }.repeat(BEATS);
    let mut samples = vec![0.0; signal.len() * layout.count()];
    for (frame, sample) in samples.chunks_exact_mut(layout.count()).zip(signal) {
        frame[channel] = sample;
    }
    let mut source = audio.source(&audio.sound(&samples, layout, RATE)?)?;
    source.set_direct_channels(DirectChannels::DropUnmatched)?;
    keep_dry(audio, &mut source)?;
    source.play()?;
    Ok(source)
}

/// Keeps a source out of the player's `default-reverb`, which comes from all round.
pub fn keep_dry(audio: &Audio, source: &mut Source) -> ferral::Result {
    if audio.output().sends == 0 { Ok(()) } else { source.set_send(0, None, Filter { gain: 0.0, ..Filter::NONE }) }
}

pub fn run(options: &SpeakersOptions) -> CliResult {
    let mut wanted = ferral::Options::new().hrtf(false);
    // An output goes by the setting of its own accord.
    if let Some(channels) = options.channels.or(options.sink.output.as_ref().and(settings().output_channels())) {
        wanted = wanted.channels(channels);
    }
    let (audio, mut sink) = PlaySink::open(&options.sink, wanted)?;
    let output = audio.output();
    let layout = output.channels;
    if layout.speakers().is_empty() || output.hrtf.is_some() {
        let key = match layout {
            Channels::Ambisonic(_) => "channels",
            Channels::Uhj(_) => "stereo-encoding",
            _ => "force-hrtf",
        };
        return Err(format!("with this `{key}`, the output's channels are not those of single speakers"));
    }
    let count = layout.count();
    if let Some(name) = &output.name {
        say(printable(&format!("{name}: {count} channel{}", if count == 1 { "" } else { "s" })));
    }
    for (channel, speaker) in layout.speakers().iter().enumerate() {
        say(format!("{}. {}", channel + 1, name_of(*speaker)));
        let source = play_on(&audio, layout, channel).map_err(|error| error.to_string())?;
        let end = audio.clock() + source.sound().duration() + PAUSE;
        while sink.advance(&audio, end.saturating_sub(audio.clock()))? {}
    }
    sink.finish()
}
