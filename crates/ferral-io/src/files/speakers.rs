//! Fits the channels of a file into the smallest of OpenAL's layouts that has a place for each.

use super::FileError;
use ferral_dsp::dispatch;
use ferral_dsp::kernels;
use ferral_dsp::pcm::{Channels, Sample, Speaker};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Arrangement {
    /// The file's channels are the layout's.
    Same(Channels),
    /// The place in the layout of each of the file's channels. The layout's others are silent.
    Placed(Channels, Vec<usize>),
}

impl Arrangement {
    /// For channels in the order of a WAV mask. One that does not name a known speaker for each gives way to the
    /// usual one for that many.
    pub fn of(count: usize, mask: u32) -> Result<Self, FileError> {
        let usual = match count {
            1 => return Ok(Self::Same(Channels::Mono)),
            2 => return Ok(Self::Same(Channels::Stereo)),
            3..=8 => [0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F][count - 3],
            _ => return Err(FileError::Unsupported(format!("a file of {count} channels"))),
        };
        let named = |mask: u32| {
            Speaker::WAV_BITS
                .iter()
                .filter(move |(bit, speaker)| mask & bit != 0 && !speaker.is_top())
                .map(|&(_, speaker)| speaker)
        };
        let mask = if named(mask).count() == count { mask } else { usual };
        let fit = |layout: Channels| {
            let places: Vec<_> = named(mask).map(|speaker| place(layout, speaker)).collect::<Option<_>>()?;
            let distinct = places.iter().enumerate().all(|(at, place)| !places[..at].contains(place));
            let same = places.iter().copied().eq(0..layout.count());
            distinct.then_some(if same { Self::Same(layout) } else { Self::Placed(layout, places) })
        };
        let layouts = [Channels::Quad, Channels::Surround51, Channels::Surround61, Channels::Surround71];
        layouts.into_iter().find_map(fit).ok_or_else(|| FileError::Unsupported(format!("the speaker mask {mask:#x}")))
    }

    pub fn layout(&self) -> Channels {
        let (Self::Same(layout) | Self::Placed(layout, _)) = self;
        *layout
    }

    pub fn file_channels(&self) -> usize {
        match self {
            Self::Same(layout) => layout.count(),
            Self::Placed(_, places) => places.len(),
        }
    }

    /// Turns frames of the file into as many frames of the layout.
    pub fn copy<T: Sample>(&self, frames: &[f32], out: &mut [T]) {
        let Self::Placed(layout, places) = self else {
            return dispatch!(narrow kernels::level(), _simd => for (out, &sample) in out.iter_mut().zip(frames) {
                *out = T::from_f32(sample);
            });
        };
        out.fill(T::default());
        for (frame, out) in frames.chunks_exact(places.len()).zip(out.chunks_exact_mut(layout.count())) {
            for (&sample, &place) in frame.iter().zip(places) {
                out[place] = T::from_f32(sample);
            }
        }
    }
}

/// Fills `out` with frames of `channels`, the samples of each of which `plane` gives.
#[inline]
pub(super) fn interleave<'a, T: Copy + 'a>(
    channels: usize,
    plane: impl Fn(usize) -> &'a [T],
    convert: impl Fn(T) -> f32,
    out: &mut [f32],
) {
    // With their number fixed, the two usual cases vectorise.
    match channels {
        1 => out.iter_mut().zip(plane(0)).for_each(|(out, &sample)| *out = convert(sample)),
        2 => {
            for (frame, (&left, &right)) in out.as_chunks_mut().0.iter_mut().zip(plane(0).iter().zip(plane(1))) {
                *frame = [convert(left), convert(right)];
            }
        }
        _ => {
            for channel in 0..channels {
                for (frame, &sample) in out.chunks_exact_mut(channels).zip(plane(channel)) {
                    frame[channel] = convert(sample);
                }
            }
        }
    }
}

/// A layout with one surround pair takes either pair there.
fn place(layout: Channels, speaker: Speaker) -> Option<usize> {
    layout.index_of(speaker).or(layout.index_of(speaker.other_name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arranged(count: usize, mask: u32) -> Vec<f32> {
        let arrangement = Arrangement::of(count, mask).unwrap();
        let mut out = vec![9.0; arrangement.layout().count()];
        arrangement.copy(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0][..count], &mut out);
        out
    }

    #[test]
    fn each_channel_reaches_its_speaker() {
        assert_eq!(arranged(3, 0xB), [1.0, 2.0, 0.0, 3.0, 0.0, 0.0]);
        assert_eq!(arranged(4, 0x603), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(arranged(4, 0x107), [1.0, 2.0, 3.0, 0.0, 4.0, 0.0, 0.0]);
        assert_eq!(arranged(5, 0), [1.0, 2.0, 3.0, 0.0, 4.0, 5.0]);
        assert_eq!(arranged(6, 0x633), [1.0, 2.0, 0.0, 0.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(arranged(7, 0x13F), [1.0, 2.0, 3.0, 4.0, 7.0, 5.0, 6.0]);
    }
}
