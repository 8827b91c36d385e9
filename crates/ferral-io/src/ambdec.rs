//! Reads the speaker layouts of Fons Adriaensen's AmbDec, in version 3 of its format.
//!
//! A file is lines of words, and `#` starts a comment. `/dec/…` and `/opt/…` lines set one value each. `/speakers/{` to
//! `/}` lists the speakers, and a matrix in such a block has a row for each, with a weight for each component that
//! `/dec/chan_mask` names.

use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Speaker};
use ferral_dsp::spatial::{DecoderRow, SpeakerDecoder, SpeakerFeed, ambisonics};
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

const MOST_BYTES: u64 = 1 << 20;
/// In metres. A distance of 0 means that none is given.
const DISTANCES: RangeInclusive<f32> = 0.0..=100.0;
const WEIGHTS: RangeInclusive<f32> = -100.0..=100.0;
const CROSSOVERS: RangeInclusive<f32> = 20.0..=20_000.0;
const USUAL_CROSSOVER: f32 = 400.0;

const SPEAKER_NAMES: [(&str, Speaker); 15] = [
    ("LF", Speaker::FrontLeft),
    ("RF", Speaker::FrontRight),
    ("CE", Speaker::FrontCenter),
    ("LFE", Speaker::Lfe),
    ("LS", Speaker::SideLeft),
    ("RS", Speaker::SideRight),
    ("LB", Speaker::BackLeft),
    ("RB", Speaker::BackRight),
    ("CB", Speaker::BackCenter),
    ("LFT", Speaker::TopFrontLeft),
    ("RFT", Speaker::TopFrontRight),
    ("LBT", Speaker::TopBackLeft),
    ("RBT", Speaker::TopBackRight),
    // 3D7.1 has two speakers of its own on the back channels.
    ("AUX0", Speaker::BackLeft),
    ("AUX1", Speaker::BackRight),
];

/// Reads a file for an output of `channels`. The caller is to put the file's name before an error.
pub fn read(path: &Path, channels: Channels) -> Result<SpeakerDecoder, String> {
    let read = || {
        // Opening a pipe could wait for ever.
        if !path.metadata()?.is_file() {
            return Err(std::io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    parse(&read().map_err(|error| error.to_string())?, channels)
}

/// The same, from the file's contents.
pub fn parse(bytes: &[u8], channels: Channels) -> Result<SpeakerDecoder, String> {
    if bytes.len() as u64 > MOST_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    let text =
        String::from_utf8_lossy(&crate::text::decode(bytes.to_vec()).1).replace("\r\n", "\n").to_ascii_lowercase();
    let mut file = AmbdecFile::default();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let words: Vec<&str> = line.split('#').next().unwrap_or(line).split_whitespace().collect();
        match words[..] {
            [] => {}
            ["/end", ..] => break,
            [command, ref values @ ..] => {
                file.take(command, values).map_err(|cause| format!("line {number}: {cause}"))?
            }
        }
    }
    file.decoder(channels)
}

/// The block, from `/…/{` to `/}`, that the parser is inside.
#[derive(Clone, Copy, Default)]
enum Block {
    #[default]
    None,
    Speakers,
    /// With its place in `AmbdecFile::matrices`.
    Matrix(usize),
}

#[derive(Default)]
struct AmbdecMatrix {
    order_gains: Vec<f32>,
    rows: Vec<Vec<f32>>,
}

#[derive(Default)]
struct AmbdecFile {
    block: Block,
    /// A bit for each component, by its ACN number.
    mask: Option<u16>,
    has_two_bands: bool,
    speaker_count: Option<usize>,
    scaling: Option<AmbisonicScaling>,
    crossover: Option<f32>,
    /// Each speaker's name in the file, the speaker that this stands for, and its distance in metres.
    speakers: Vec<(&'static str, Speaker, f32)>,
    /// In the order of `MATRICES`.
    matrices: [AmbdecMatrix; 3],
}

impl AmbdecFile {
    /// The lines that open the matrix for all frequencies, that of the low band, and that of the high band.
    const MATRICES: [&str; 3] = ["/matrix/{", "/lfmatrix/{", "/hfmatrix/{"];

    fn take(&mut self, command: &str, values: &[&str]) -> Result<(), String> {
        let first = values.first().copied().unwrap_or_default();
        let refusal = |takes: &str| format!("{command} cannot be {first:?}; it takes {takes}");
        let weights = || values.iter().map(|value| number("a weight", value, WEIGHTS)).collect::<Result<Vec<_>, _>>();
        match (self.block, command) {
            (Block::Speakers | Block::Matrix(_), "/}") => self.block = Block::None,
            (Block::Speakers, "add_spkr") => {
                let known = SPEAKER_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(first));
                let &(name, speaker) = known.ok_or_else(|| {
                    let names = SPEAKER_NAMES.map(|(name, _)| name).join(", ");
                    format!("no speaker is called {:?}; the names are {names}", first.to_ascii_uppercase())
                })?;
                if self.speakers.iter().any(|(_, earlier, _)| *earlier == speaker) {
                    return Err(format!("the speaker {name} is given twice"));
                }
                self.speakers.push((name, speaker, number("a distance", values.get(1).unwrap_or(&""), DISTANCES)?));
            }
            (Block::Matrix(index), "order_gain") => self.matrices[index].order_gains = weights()?,
            (Block::Matrix(index), "add_row") => self.matrices[index].rows.push(weights()?),
            (Block::None, "/speakers/{") => self.block = Block::Speakers,
            (Block::None, _) if let Some(index) = Self::MATRICES.iter().position(|name| *name == command) => {
                self.block = Block::Matrix(index);
            }
            (Block::None, "/version") if first != "3" => return Err(refusal("3")),
            (Block::None, "/dec/chan_mask") => {
                let mask = u16::from_str_radix(first.trim_start_matches("0x"), 16).ok().filter(|mask| *mask != 0);
                self.mask = Some(mask.ok_or_else(|| refusal("1 to ffff, for up to the third order"))?);
            }
            (Block::None, "/dec/freq_bands") if matches!(first, "1" | "2") => self.has_two_bands = first == "2",
            (Block::None, "/dec/freq_bands") => return Err(refusal("1 or 2")),
            (Block::None, "/dec/speakers") => self.speaker_count = Some(first.parse().map_err(|_| refusal("a count"))?),
            (Block::None, "/dec/coeff_scale") => {
                self.scaling = Some(match first {
                    "fuma" => AmbisonicScaling::FuMa,
                    "sn3d" => AmbisonicScaling::Sn3d,
                    "n3d" => AmbisonicScaling::N3d,
                    _ => return Err(refusal("fuma, sn3d or n3d")),
                });
            }
            (Block::None, "/opt/xover_freq") => self.crossover = Some(number("the crossover", first, CROSSOVERS)?),
            // The other options are AmbDec's own, and OpenAL Soft passes over them too.
            (Block::None, _) if matches!(command, "/version" | "/description") || command.starts_with("/opt/") => {}
            _ => return Err(format!("{:?} was not expected here", command.chars().take(40).collect::<String>())),
        }
        Ok(())
    }

    /// A matrix's row for each speaker, multiplied by its order gains and rescaled for an N3D input.
    fn rows(&self, index: usize) -> Result<Vec<DecoderRow>, String> {
        let mask = self.mask.ok_or("it has no /dec/chan_mask")?;
        let scaling = self.scaling.ok_or("it has no /dec/coeff_scale")?;
        let form = Ambisonics { order: 3, periphonic: true, ordering: AmbisonicOrdering::Acn, scaling };
        let name = Self::MATRICES[index].trim_end_matches("/{");
        let AmbdecMatrix { order_gains, rows } = &self.matrices[index];
        if rows.len() != self.speakers.len() {
            return Err(format!("{name} has {} rows for {} speakers", rows.len(), self.speakers.len()));
        }
        let row = |weights: &Vec<f32>| {
            if weights.len() != mask.count_ones() as usize {
                return Err(format!(
                    "a row of {name} has {} weights for {} components",
                    weights.len(),
                    mask.count_ones()
                ));
            }
            let mut row = DecoderRow::default();
            for (component, weight) in (0..row.len()).filter(|component| mask >> component & 1 == 1).zip(weights) {
                let order = ambisonics::order_of(component);
                let gain =
                    order_gains.get(order).ok_or_else(|| format!("{name} has no order_gain for order {order}"))?;
                row[component] = weight * gain / ambisonics::component_of(form, component).1;
            }
            Ok(row)
        };
        rows.iter().map(row).collect()
    }

    fn decoder(&self, channels: Channels) -> Result<SpeakerDecoder, String> {
        if self.speakers.is_empty() {
            return Err("it has no speakers".into());
        }
        if let Some(count) = self.speaker_count.filter(|count| *count != self.speakers.len()) {
            return Err(format!("/dec/speakers is {count}, but it lists {}", self.speakers.len()));
        }
        let [low, high] = if self.has_two_bands { [1, 2] } else { [0, 0] };
        let mut feeds = Vec::new();
        for ((&(name, speaker, distance), low), high) in self.speakers.iter().zip(self.rows(low)?).zip(self.rows(high)?)
        {
            // A lone surround pair is at the sides in some layouts and at the back in others.
            let other = Some(speaker.other_name()).filter(|other| self.speakers.iter().all(|(_, one, _)| one != other));
            let present = [Some(speaker), other].into_iter().flatten().find(|one| channels.index_of(*one).is_some());
            match present {
                Some(speaker) => {
                    feeds.push(SpeakerFeed { speaker, distance: (distance > 0.0).then_some(distance), low, high })
                }
                None if [low, high] == [DecoderRow::default(); 2] => {}
                None => return Err(format!("it plays from the speaker {name}, which this output lacks")),
            }
        }
        let crossover = self.has_two_bands.then(|| self.crossover.unwrap_or(USUAL_CROSSOVER));
        let decoder = SpeakerDecoder { feeds, crossover };
        if decoder.components().is_empty() { Err("all its weights are 0".into()) } else { Ok(decoder) }
    }
}

fn number(what: &str, text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let refusal = || format!("{what} cannot be {text:?}; it takes {} to {}", range.start(), range.end());
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(refusal)
}
