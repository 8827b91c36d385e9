//! Carries interleaved floats from one rate and set of speakers to another, on the audio thread, without allocating.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction};

use ferral_dsp::pcm::{Channels, SampleType, Speaker};

/// The frames that are resampled at a time.
const CHUNK: usize = 128;
const TAPS: usize = 128;

/// The rate and channels of interleaved frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameFormat {
    pub rate: u32,
    pub channels: usize,
    /// The speakers of the first channels, or of all. Empty if the channels stand for none.
    pub speakers: &'static [Speaker],
}

impl FrameFormat {
    pub fn new(rate: u32, channels: Channels) -> Self {
        Self { rate, channels: channels.count(), speakers: channels.speakers() }
    }
}

/// The sample type of the same width that WAV files and sound servers know.
pub fn common_type(sample: SampleType) -> SampleType {
    match sample {
        SampleType::I8 => SampleType::U8,
        SampleType::U16 => SampleType::I16,
        SampleType::U32 => SampleType::I32,
        common => common,
    }
}

/// An entry of a remixing matrix: channel `from` is added to channel `to`, with a gain.
struct MatrixEntry {
    from: usize,
    to: usize,
    gain: f32,
}

/// Remixes the channels, and then resamples.
pub struct FormatConverter {
    /// The numbers of channels.
    from: usize,
    to: usize,
    /// `None` if the channels are the same.
    matrix: Option<Vec<MatrixEntry>>,
    resampler: Option<Async<f32>>,
    /// Frames in the new channels, at the old rate.
    remixed: Vec<f32>,
    resampled: Vec<f32>,
}

impl FormatConverter {
    pub fn new(from: FrameFormat, to: FrameFormat) -> Result<Self, String> {
        let resampler = (from.rate != to.rate).then(|| {
            let filter = SincInterpolationParameters::new(TAPS, WindowFunction::BlackmanHarris2);
            let ratio = f64::from(to.rate) / f64::from(from.rate);
            Async::new_sinc(ratio, 1.0, &filter, CHUNK, to.channels, FixedAsync::Input)
        });
        let resampler = resampler.transpose().map_err(|error| error.to_string())?;
        Ok(Self {
            from: from.channels,
            to: to.channels,
            matrix: ((from.channels, from.speakers) != (to.channels, to.speakers)).then(|| remix_matrix(from, to)),
            remixed: Vec::with_capacity(CHUNK * to.channels),
            resampled: vec![0.0; resampler.as_ref().map_or(0, Resampler::output_frames_max) * to.channels],
            resampler,
        })
    }

    pub fn changes_nothing(&self) -> bool {
        self.matrix.is_none() && self.resampler.is_none()
    }

    /// The frames to push for `wanted` to come out. Across rates it is one chunk, which gives more or fewer.
    pub fn input_for(&self, wanted: usize) -> usize {
        if self.resampler.is_some() { CHUNK } else { wanted }
    }

    /// The most samples by which a push of `input_for` frames can give more than was wanted.
    pub fn surplus(&self) -> usize {
        self.resampled.len()
    }

    /// The frames, at the new rate, by which sound comes out late.
    pub fn delay(&self) -> usize {
        self.resampler.as_ref().map_or(0, Resampler::output_delay)
    }

    /// Converts whole frames, and gives what is ready to `deliver`, in pieces.
    pub fn push(&mut self, mut samples: &[f32], mut deliver: impl FnMut(&[f32])) {
        if self.changes_nothing() {
            return deliver(samples);
        }
        while samples.len() >= self.from {
            let frames = (samples.len() / self.from).min(CHUNK - self.remixed.len() / self.to);
            let (now, later) = samples.split_at(frames * self.from);
            samples = later;
            self.remix(now);
            match &mut self.resampler {
                None => deliver(&self.remixed),
                Some(_) if self.remixed.len() < CHUNK * self.to => return,
                Some(resampler) => {
                    let room = self.resampled.len() / self.to;
                    if let Ok(input) = InterleavedSlice::new(&self.remixed, self.to, CHUNK)
                        && let Ok(mut output) = InterleavedSlice::new_mut(&mut self.resampled, self.to, room)
                        && let Ok((_, made)) = resampler.process_into_buffer(&input, &mut output, None)
                    {
                        deliver(&self.resampled[..made * self.to]);
                    }
                }
            }
            self.remixed.clear();
        }
    }

    fn remix(&mut self, samples: &[f32]) {
        let Some(matrix) = &self.matrix else {
            return self.remixed.extend_from_slice(samples);
        };
        let start = self.remixed.len();
        self.remixed.resize(start + samples.len() / self.from * self.to, 0.0);
        for &MatrixEntry { from, to, gain } in matrix {
            for (new, old) in self.remixed[start..].chunks_exact_mut(self.to).zip(samples.chunks_exact(self.from)) {
                new[to] += gain * old[from];
            }
        }
    }
}

/// What plays a speaker's sound where it is missing: the first group that is all there.
fn substitutes(speaker: Speaker) -> &'static [&'static [Speaker]] {
    use Speaker::*;
    match speaker {
        FrontLeft | FrontRight => &[&[FrontCenter]],
        FrontCenter => &[&[FrontLeft, FrontRight]],
        Lfe => &[],
        BackLeft => &[&[SideLeft], &[FrontLeft], &[FrontCenter]],
        BackRight => &[&[SideRight], &[FrontRight], &[FrontCenter]],
        SideLeft => &[&[BackLeft], &[FrontLeft], &[FrontCenter]],
        SideRight => &[&[BackRight], &[FrontRight], &[FrontCenter]],
        TopFrontLeft => &[&[FrontLeft], &[FrontCenter]],
        TopFrontRight => &[&[FrontRight], &[FrontCenter]],
        TopBackLeft => &[&[BackLeft], &[SideLeft], &[FrontLeft], &[FrontCenter]],
        TopBackRight => &[&[BackRight], &[SideRight], &[FrontRight], &[FrontCenter]],
        BackCenter => &[&[BackLeft, BackRight], &[SideLeft, SideRight], &[FrontLeft, FrontRight], &[FrontCenter]],
    }
}

/// Each channel goes to its own speaker or to a substitute. Channels that stand for no speakers keep their order.
fn remix_matrix(from: FrameFormat, to: FrameFormat) -> Vec<MatrixEntry> {
    if from.speakers.is_empty() || to.speakers.is_empty() {
        let unchanged = |channel| MatrixEntry { from: channel, to: channel, gain: 1.0 };
        return (0..from.channels.min(to.channels)).map(unchanged).collect();
    }
    let places = |group: &[Speaker]| -> Option<Vec<usize>> {
        group.iter().map(|speaker| to.speakers.iter().position(|there| there == speaker)).collect()
    };
    let mut matrix = Vec::new();
    for (channel, &speaker) in from.speakers.iter().enumerate() {
        let targets = places(&[speaker]).or_else(|| substitutes(speaker).iter().find_map(|group| places(group)));
        let targets = targets.unwrap_or_default();
        let gain = if from.channels == 1 { 1.0 } else { (targets.len() as f32).sqrt().recip() };
        matrix.extend(targets.into_iter().map(|target| MatrixEntry { from: channel, to: target, gain }));
    }
    // The limiter has already run, so channels that are folded together must stay within full scale.
    let total_gain = |target| matrix.iter().filter(|entry| entry.to == target).map(|entry| entry.gain).sum();
    let largest = (0..to.channels).map(total_gain).fold(1.0, f32::max);
    matrix.into_iter().map(|entry| MatrixEntry { gain: entry.gain / largest, ..entry }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(from: FrameFormat, to: FrameFormat, samples: &[f32], piece: usize) -> Vec<f32> {
        let (mut converter, mut out) = (FormatConverter::new(from, to).unwrap(), Vec::new());
        samples.chunks(piece * from.channels).for_each(|piece| converter.push(piece, |ready| out.extend(ready)));
        out
    }

    #[test]
    fn channels_go_to_their_speakers_and_spare_ones_stay_silent() {
        use Speaker::*;
        let from = FrameFormat::new(48_000, Channels::Quad);
        let to = FrameFormat { rate: 48_000, channels: 5, speakers: &[BackLeft, BackRight, FrontLeft, FrontRight] };
        assert_eq!(convert(from, to, &[1., 2., 3., 4.], 1), [3., 4., 1., 2., 0.]);
    }

    #[test]
    fn missing_speakers_fold_down_within_full_scale() {
        let fold =
            |from, to, frame: &[f32]| convert(FrameFormat::new(48_000, from), FrameFormat::new(48_000, to), frame, 1);
        assert_eq!(fold(Channels::Stereo, Channels::Mono, &[1.0, 0.5]), [0.75]);
        assert_eq!(fold(Channels::Mono, Channels::Stereo, &[0.5]), [0.5, 0.5]);
        assert_eq!(fold(Channels::Quad, Channels::Stereo, &[1.0, 0.0, 1.0, 0.5]), [1.0, 0.25]);
        assert!(fold(Channels::Surround71, Channels::Stereo, &[1.0; 8]).iter().all(|out| (out - 1.0).abs() < 1e-6));
    }

    #[test]
    fn a_tone_keeps_its_pitch_and_level_at_any_rate() {
        for (from, to) in [(48_000, 44_100), (44_100, 48_000), (192_000, 8_000), (192_000, 1_000), (8_000, 768_000)] {
            let step = |rate| std::f64::consts::TAU * 20.0 / f64::from(rate);
            let tone: Vec<_> = (0..from / 4).map(|frame| (step(from) * f64::from(frame)).sin() as f32).collect();
            let out = convert(FrameFormat::new(from, Channels::Mono), FrameFormat::new(to, Channels::Mono), &tone, 77);
            assert!(out.len().abs_diff(to as usize / 4) <= 2 + 2 * CHUNK * to as usize / from as usize);
            // The rms of the last two whole cycles, and the sign half a cycle on.
            let (cycle, end) = (to as usize / 20, out.len());
            let power = out[end - 2 * cycle..].iter().map(|&x| f64::from(x * x)).sum::<f64>() / cycle as f64;
            assert!((power - 1.0).abs() < 0.01, "{from} to {to}: {power}");
            assert!((end - cycle..end).all(|at| (out[at] + out[at - cycle / 2]).abs() < 2e-3), "{from} to {to}");
        }
    }
}
