//! A voice's place in its queue, and reading on from it across joins and loop seams. Runs on the mixer's thread.

use super::stream_source::Staging;
use crate::mixer::{Position, QueueNode, Sound};
use fearless_simd::Simd;
use ferral_dsp::kernels::{BLOCK, Filter, Hint, LANES, MAX_TAPS, Sink, Step, Tap, resample};
use ferral_dsp::pcm::{Clip, Sample};
use std::ops::Range;
use std::sync::Arc;

/// The frames before a position that a resampler may read.
pub(crate) const HISTORY: usize = MAX_TAPS / 2;
/// The frames that are gathered at a time: enough for one vector at the greatest step.
pub(crate) const WINDOW: usize = (Step::MAX.0 >> 32) as usize * LANES + 2 * MAX_TAPS;

/// What stays the same while a voice renders a block.
pub(crate) struct Track<'a> {
    pub head: &'a Arc<QueueNode>,
    pub looping: bool,
    /// Whether the voice may leave its link. One that has ended may not, whatever has been queued since.
    pub open: bool,
    pub staging: Option<&'a Staging>,
    /// The frames over which the last sample of a sound dies away, so that an end in mid-wave does not click.
    pub tail: i64,
    pub filter: Filter,
    pub step: Step,
}

impl Track<'_> {
    /// The most frames of output whose data fits a window.
    #[inline(always)]
    pub fn longest_read(&self) -> usize {
        const ROOM: u64 = ((WINDOW - 2 * MAX_TAPS) as u64) << 32;
        if self.step.0 <= ROOM / BLOCK as u64 { BLOCK } else { (ROOM / self.step.0) as usize / LANES * LANES }
    }
}

/// What one channel is read with.
pub(crate) struct Reader<'a, T> {
    pub channel: usize,
    /// The frames before the position, while that is close behind a seam.
    pub history: &'a mut [f32; HISTORY],
    pub window: &'a mut [T; WINDOW],
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub link: &'a Arc<QueueNode>,
    pub position: Position,
    /// The frame at which the link was entered. What came before that is not what lies before it in the link.
    pub entry: i64,
    /// The times that it has gone back to the start of a loop.
    pub laps: u32,
}

impl<'a> Cursor<'a> {
    /// Moves on by `frames` of output. Returns whether that is past the end of the data.
    #[inline(always)]
    pub fn advance(&mut self, track: &Track<'a>, frames: usize) -> bool {
        let (whole, fraction) = track.step.reach(self.position.fraction, frames);
        let mut exit = self.link.exit(self.position.frame, track.looping);
        self.position = Position { frame: self.position.frame + whole as i64, fraction };
        while self.position.frame >= exit {
            let Some(seam) = self.link.after(exit, track.looping, track.head).filter(|_| track.open) else {
                return true;
            };
            let beyond = self.position.frame - exit;
            self.position.frame = seam.frame + seam.lap.map_or(beyond, |lap| beyond % lap);
            self.laps += seam.lap.map_or(0, |lap| 1 + (beyond / lap) as u32);
            (self.link, self.entry, exit) = (seam.link, seam.frame, seam.link.exit(seam.frame, track.looping));
        }
        false
    }

    /// Resamples the `frames` of a block, at most `Track::longest_read`, from one channel into `sink`.
    #[inline(always)]
    pub fn read<S: Simd, T: Tap + Sample>(
        &self,
        simd: S,
        track: &Track<'a>,
        reader: Reader<T>,
        frames: Range<usize>,
        sink: impl Sink<S>,
    ) {
        let (behind, span) = (track.filter.behind(), self.span(track, frames.len()));
        let samples = match self.clear_of_seams(track, span) {
            Some((clip, frame)) => match clip.mono() {
                Some(samples) => &samples[frame - behind..],
                None => {
                    // Whole vectors are decoded faster than fewer samples.
                    let window = &mut reader.window[..(behind + span).next_multiple_of(2 * LANES)];
                    clip.read(reader.channel, frame - behind, window);
                    window
                }
            },
            None => &self.gather(track, reader, frames.len())[HISTORY - behind..],
        };
        let vectors = frames.start / LANES..frames.end.div_ceil(LANES);
        resample(simd, track.filter, samples, self.position.fraction, track.step, vectors, sink);
    }

    /// The frames from the position on that `frames` of output, rounded up to whole vectors, are made from.
    #[inline(always)]
    pub fn span(&self, track: &Track, frames: usize) -> usize {
        track.step.reach(self.position.fraction, frames.next_multiple_of(LANES)).0 + track.filter.ahead() + 1
    }

    /// The data of the next `frames`, as far as that is simple to tell.
    #[inline(always)]
    pub fn upcoming(&self, track: &Track, frames: usize) -> Hint {
        let Sound::Clip(clip) = &self.link.sound else { return Hint::default() };
        Hint::of(clip.bytes_behind((self.position.frame - self.link.start()) as usize, self.span(track, frames)))
    }

    /// The clip and the position's frame in it, if it holds all from `HISTORY` frames back to `span` frames on.
    #[inline(always)]
    fn clear_of_seams(&self, track: &Track, span: usize) -> Option<(&'a Clip, usize)> {
        let (Sound::Clip(clip), frame) = (&self.link.sound, self.position.frame) else { return None };
        let is_clear =
            frame - HISTORY as i64 >= self.entry && frame + span as i64 <= self.link.exit(frame, track.looping);
        is_clear.then(|| (&**clip, (frame - self.link.start()) as usize))
    }

    /// Copies that much into the reader's window, from wherever it lies.
    #[inline(never)]
    fn gather<'w, T: Sample>(
        &self,
        track: &Track<'a>,
        Reader { channel, history, window }: Reader<'w, T>,
        frames: usize,
    ) -> &'w [T] {
        let window = &mut window[..HISTORY + self.span(track, frames)];
        let (mut link, mut frame, mut filled) = (self.link, self.position.frame, 0);
        let mut exit = link.exit(frame, track.looping);
        if frame - HISTORY as i64 >= self.entry {
            frame -= HISTORY as i64;
        } else {
            window.iter_mut().zip(*history).for_each(|(sample, past)| *sample = T::from_f32(past));
            filled = HISTORY;
        }
        let mut lap_start = None;
        loop {
            let within = (exit - frame).clamp(0, (window.len() - filled) as i64) as usize;
            let seam = if filled + within < window.len() && track.open {
                link.after(exit, track.looping, track.head)
            } else {
                None
            };
            let Some(seam) = seam else {
                read_link(link, track, channel, frame, &mut window[filled..]);
                break;
            };
            read_link(link, track, channel, frame, &mut window[filled..filled + within]);
            (link, frame, filled) = (seam.link, seam.frame, filled + within);
            exit = link.exit(frame, track.looping);
            if seam.lap.is_some()
                && let Some(start) = lap_start.replace(filled)
            {
                repeat(&mut window[start..], filled - start);
                break;
            }
        }
        let passed = track.step.reach(self.position.fraction, frames).0;
        history.iter_mut().zip(&window[passed..]).for_each(|(past, sample)| *past = sample.to_f32());
        window
    }
}

/// Fills `samples` with its first `period`, so that a tiny loop costs no more than a long one.
fn repeat<T: Copy>(samples: &mut [T], mut period: usize) {
    while period < samples.len() {
        samples.copy_within(..period.min(samples.len() - period), period);
        period *= 2;
    }
}

/// One channel of a link from `frame` on. Before its data there is silence, and after it the tail.
#[inline]
fn read_link<T: Sample>(link: &QueueNode, track: &Track, channel: usize, frame: i64, out: &mut [T]) {
    let read = |first: i64, out: &mut [T]| match (&link.sound, track.staging) {
        (Sound::Clip(clip), _) => clip.read(channel, first as usize, out),
        (_, Some(staging)) => staging.read(channel, first, out),
        _ => out.fill(T::default()),
    };
    let (frame, data) = (frame - link.start(), track.staging.map_or(0..link.end() - link.start(), Staging::range));
    let [start, end] = [data.start, data.end].map(|edge| (edge - frame).clamp(0, out.len() as i64) as usize);
    if start > 0 {
        out[..start].fill(T::default());
    }
    if start < end {
        read(frame + start as i64, &mut out[start..end]);
    }
    if end < out.len() {
        let mut last = [T::default()];
        if !data.is_empty() {
            read(data.end - 1, &mut last);
        }
        let (per_frame, mut left) =
            (last[0].to_f32() / track.tail as f32, (data.end + track.tail - frame - end as i64).max(0) as i32);
        for sample in &mut out[end..] {
            left = (left - 1).max(0);
            *sample = T::from_f32(per_frame * left as f32);
        }
    }
}
