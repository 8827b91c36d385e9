//! Reading one block from a voice's queue, across the *joins* between buffers and at loop points. Runs on the mixer's
//! thread.
//!
//! The resampler wants one channel's samples side by side, with a few before and after. Mono data far from any join is
//! read where it lies. All else is first copied to a *window*.

use super::playhead::{Playhead, SampleKind};
use super::stream_source::Staging;
use super::voice::{DataLeft, VoicePhase};
use crate::mixer::{NodeSound, Position, QueueNode, StreamSource};
use ferral_dsp::kernels::{
    BLOCK, Block, InstructionSet, MAX_LANES, MAX_TAPS, Prefetch, ResampleFilter, Step, VectorSink, boxed_array,
    resample,
};
use ferral_dsp::pcm::{Clip, Sample};
use std::ops::Range;
use std::sync::Arc;

/// The frames before a position that a resampler may read.
pub(crate) const HISTORY: usize = MAX_TAPS / 2;
/// The frames of a window: enough for one vector of output at the greatest step.
const WINDOW: usize = (Step::MAX.0 >> 32) as usize * MAX_LANES + 2 * MAX_TAPS;
/// The last sample of a sound dies away in 5 ms.
const TAILS_A_SECOND: u32 = 200;

/// The frames of data from a position on that `frames` of output, rounded up to whole vectors, are made from.
#[inline(always)]
pub(crate) fn frames_ahead(filter: ResampleFilter, step: Step, fraction: u32, frames: usize) -> usize {
    step.reach(fraction, frames.next_multiple_of(MAX_LANES)).0 + filter.ahead() + 1
}

/// Room for one channel's samples of either kind.
pub(crate) struct Window(Box<[f32; WINDOW]>);

impl Window {
    pub fn new() -> Self {
        Self(boxed_array(0.0))
    }

    /// What it holds means nothing until it has been written as this kind.
    #[inline(always)]
    pub fn samples<T: Sample>(&mut self) -> &mut [T; WINDOW] {
        bytemuck::cast_slice_mut(&mut self.0[..]).first_chunk_mut().expect("no sample is wider than a float")
    }
}

/// What stays the same while a voice reads a block.
pub(crate) struct ReadPlan<'a> {
    /// The first node that is still queued.
    front: &'a Arc<QueueNode>,
    looping: bool,
    /// A voice that has ended stays in its node, whatever has been queued since.
    may_leave_node: bool,
    sample_kind: SampleKind,
    /// The frames over which the last sample of a sound dies away, so that an end in mid-wave does not click.
    tail_frames: i64,
    filter: ResampleFilter<'a>,
    step: Step,
    /// The data, if it comes from a stream.
    pub staging: Option<&'a Staging>,
}

impl<'a> ReadPlan<'a> {
    #[inline(always)]
    pub fn new(
        front: &'a Arc<QueueNode>,
        playhead: &Playhead,
        phase: VoicePhase,
        looping: bool,
        filter: ResampleFilter<'a>,
        step: Step,
    ) -> Self {
        Self {
            front,
            looping,
            may_leave_node: !matches!(phase, VoicePhase::RingingOut(_)),
            sample_kind: playhead.sample_kind,
            tail_frames: (playhead.rate / TAILS_A_SECOND + 1).into(),
            filter,
            step,
            staging: None,
        }
    }

    /// The most frames of output whose data fits a window.
    #[inline(always)]
    pub fn longest_read(&self) -> usize {
        const ROOM: u64 = ((WINDOW - 2 * MAX_TAPS) as u64) << 32;
        if self.step.0 <= ROOM / BLOCK as u64 { BLOCK } else { (ROOM / self.step.0) as usize / MAX_LANES * MAX_LANES }
    }
}

/// A place in a queue. Each channel reads from its own copy.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub node: &'a Arc<QueueNode>,
    pub position: Position,
    /// The frame at which the node was entered. What was played before that is in the channel's history, and is not
    /// what lies before it in the node.
    pub entry: i64,
    /// The times that it has gone back to the start of a loop in this block.
    pub laps: u32,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(node: &'a Arc<QueueNode>, playhead: &Playhead) -> Self {
        Self { node, position: playhead.position, entry: playhead.entry, laps: 0 }
    }

    /// Readies it to read from a stream, and returns the voice's `step` at the stream's own speed.
    pub fn follow_stream(&mut self, staging: &Staging, step: Step) -> Step {
        // A resume may know of a place that the last voice had already left behind.
        self.position = self.position.max(Position::at(self.node.start() + staging.earliest_start()));
        // A stream keeps the history itself.
        self.entry = i64::MIN;
        let step = (step.0 as f64 * f64::from(staging.speed())) as u64;
        Step(step.min(Step::ONE.0 * StreamSource::MAX_STEP as u64))
    }

    /// The frames of the node, counted from its start, that `frames` of output are made from.
    pub fn frames_needed(&self, plan: &ReadPlan, frames: usize) -> Range<i64> {
        let frame = self.position.frame - self.node.start();
        frame - HISTORY as i64..frame + self.frames_ahead(plan, frames) as i64
    }

    /// Moves past a block of `frames`.
    #[inline(always)]
    pub fn finish_block(&mut self, plan: &ReadPlan<'a>, frames: usize) -> DataLeft {
        let mut is_over = self.advance(plan, frames);
        let mut end = self.node.end();
        if let Some(staging) = plan.staging {
            is_over = staging.is_over_at(self.position.frame - self.node.start());
            end = self.node.start() + staging.range().end;
        }
        if !is_over {
            DataLeft::More
        } else if self.position.frame - end <= 2 * plan.tail_frames {
            DataLeft::Tail
        } else {
            DataLeft::Nothing
        }
    }

    /// Moves on by `frames` of output. Returns whether that is past the end of the queue.
    #[inline(always)]
    fn advance(&mut self, plan: &ReadPlan<'a>, frames: usize) -> bool {
        let (whole, fraction) = plan.step.reach(self.position.fraction, frames);
        let mut exit = self.node.exit(self.position.frame, plan.looping);
        self.position = Position { frame: self.position.frame + whole as i64, fraction };
        while self.position.frame >= exit {
            let Some(join) = self.node.after(exit, plan.looping, plan.front).filter(|_| plan.may_leave_node) else {
                return true;
            };
            let mut beyond = self.position.frame - exit;
            if let Some(loop_frames) = join.loop_frames {
                self.laps += 1 + (beyond / loop_frames) as u32;
                beyond %= loop_frames;
            }
            self.node = join.node;
            self.entry = join.frame;
            self.position.frame = join.frame + beyond;
            exit = join.node.exit(join.frame, plan.looping);
        }
        false
    }

    #[inline(always)]
    fn frames_ahead(&self, plan: &ReadPlan, frames: usize) -> usize {
        frames_ahead(plan.filter, plan.step, self.position.fraction, frames)
    }

    /// The most frames of output that can be read at once: those that fit a window, or more if none is needed.
    #[inline(always)]
    fn longest_read(&self, plan: &ReadPlan) -> usize {
        let windowed = plan.longest_read();
        if windowed < BLOCK
            && let Some((clip, _)) = self.clear_of_joins(plan, 0)
            && (match plan.sample_kind {
                SampleKind::I16 => clip.mono::<i16>().is_some(),
                SampleKind::F32 => clip.mono::<f32>().is_some(),
            })
        {
            let room = self.node.exit(self.position.frame, plan.looping) - self.position.frame - MAX_TAPS as i64;
            let frames = ((room.clamp(0, i32::MAX.into()) as u64) << 32) / plan.step.0;
            return windowed.max((frames as usize).min(BLOCK) / MAX_LANES * MAX_LANES);
        }
        windowed
    }

    /// The data of the next `frames`, as far as that is simple to tell.
    #[inline(always)]
    pub fn upcoming(&self, plan: &ReadPlan, frames: usize) -> Prefetch {
        let NodeSound::Clip(clip) = &self.node.sound else { return Prefetch::default() };
        let first = (self.position.frame - self.node.start()) as usize;
        Prefetch::of(clip.bytes_of_frames(first, self.frames_ahead(plan, frames)))
    }

    /// The clip and the position's frame in it, if it holds all from `HISTORY` frames back to `ahead` frames on.
    #[inline(always)]
    fn clear_of_joins(&self, plan: &ReadPlan, ahead: usize) -> Option<(&'a Clip, usize)> {
        let NodeSound::Clip(clip) = &self.node.sound else { return None };
        let frame = self.position.frame;
        let is_clear =
            frame - HISTORY as i64 >= self.entry && frame + ahead as i64 <= self.node.exit(frame, plan.looping);
        is_clear.then(|| (&**clip, (frame - self.node.start()) as usize))
    }

    /// One channel's samples for `frames` of output, from the first that the filter reads. Others may follow them.
    #[inline(always)]
    fn samples<'w, T: Sample>(
        &self,
        plan: &ReadPlan<'a>,
        channel: usize,
        history: &mut [f32; HISTORY],
        window: &'w mut [T; WINDOW],
        frames: usize,
    ) -> &'w [T]
    where
        'a: 'w,
    {
        let behind = plan.filter.behind();
        let ahead = self.frames_ahead(plan, frames);
        let Some((clip, frame)) = self.clear_of_joins(plan, ahead) else {
            self.gather(plan, channel, history, window, frames);
            return &window[HISTORY - behind..];
        };
        if let Some(samples) = clip.mono() {
            return &samples[frame - behind..];
        }
        // Whole vectors are decoded faster than fewer samples.
        let first = frame - behind;
        let count = (behind + ahead).next_multiple_of(MAX_LANES);
        clip.read(channel, first, &mut window[..count]);
        window
    }

    /// Copies `HISTORY` frames and then the data of `frames` of output to `window`, from wherever they lie, and brings
    /// `history` up to the end of those frames.
    #[inline(never)]
    fn gather<T: Sample>(
        &self,
        plan: &ReadPlan<'a>,
        channel: usize,
        history: &mut [f32; HISTORY],
        window: &mut [T; WINDOW],
        frames: usize,
    ) {
        let window = &mut window[..HISTORY + self.frames_ahead(plan, frames)];
        let mut node = self.node;
        let mut frame = self.position.frame;
        let mut exit = node.exit(frame, plan.looping);
        let mut filled = 0;
        if frame - HISTORY as i64 >= self.entry {
            frame -= HISTORY as i64;
        } else {
            window.iter_mut().zip(*history).for_each(|(sample, past)| *sample = T::from_f32(past));
            filled = HISTORY;
        }
        // Where in the window the loop last began.
        let mut lap_start = None;
        loop {
            let within = (exit - frame).clamp(0, (window.len() - filled) as i64) as usize;
            let needs_more = filled + within < window.len() && plan.may_leave_node;
            let join = if needs_more { node.after(exit, plan.looping, plan.front) } else { None };
            let Some(join) = join else {
                read_node(node, plan, channel, frame, &mut window[filled..]);
                break;
            };
            read_node(node, plan, channel, frame, &mut window[filled..filled + within]);
            filled += within;
            node = join.node;
            frame = join.frame;
            exit = node.exit(frame, plan.looping);
            if join.loop_frames.is_some()
                && let Some(start) = lap_start.replace(filled)
            {
                repeat(&mut window[start..], filled - start);
                break;
            }
        }
        let passed = plan.step.reach(self.position.fraction, frames).0;
        history.iter_mut().zip(&window[passed..]).for_each(|(past, sample)| *past = sample.to_f32());
    }
}

/// Resamples one channel of one block.
pub(crate) struct ChannelReader<'a, 'b> {
    pub cursor: Cursor<'a>,
    pub plan: &'b ReadPlan<'a>,
    pub channel: usize,
    pub history: &'b mut [f32; HISTORY],
    pub window: &'b mut Window,
}

impl ChannelReader<'_, '_> {
    /// Puts these `frames` of the block, at most `Cursor::longest_read`, into `sink`.
    #[inline(always)]
    pub fn read<S: InstructionSet>(&mut self, simd: S, frames: Range<usize>, sink: impl VectorSink<S>) {
        let Self { cursor, plan, channel, history, window } = self;
        match plan.sample_kind {
            SampleKind::I16 => {
                let samples = cursor.samples(plan, *channel, history, window.samples::<i16>(), frames.len());
                resample(simd, plan.filter, samples, cursor.position.fraction, plan.step, frames, sink);
            }
            SampleKind::F32 => {
                let samples = cursor.samples(plan, *channel, history, window.samples::<f32>(), frames.len());
                resample(simd, plan.filter, samples, cursor.position.fraction, plan.step, frames, sink);
            }
        }
    }

    /// Fills the first `frames` of `block`, in as many reads as that takes.
    #[inline(always)]
    pub fn fill<S: InstructionSet>(mut self, simd: S, frames: usize, block: &mut Block) {
        let mut done = 0;
        loop {
            let longest = self.cursor.longest_read(self.plan);
            self.read(simd, done..frames.min(done + longest), &mut *block);
            done += longest;
            if done >= frames {
                break;
            }
            self.cursor.advance(self.plan, longest);
        }
    }
}

/// Fills `samples` with its first `period`, so that a tiny loop costs no more than a long one.
fn repeat<T: Copy>(samples: &mut [T], mut period: usize) {
    while period < samples.len() {
        samples.copy_within(..period.min(samples.len() - period), period);
        period *= 2;
    }
}

/// One channel of a node from the position `frame` on. Before its data there is silence, and after it the last sample
/// dies away.
#[inline]
fn read_node<T: Sample>(node: &QueueNode, plan: &ReadPlan, channel: usize, frame: i64, out: &mut [T]) {
    let read = |first: i64, out: &mut [T]| match (&node.sound, plan.staging) {
        (NodeSound::Clip(clip), _) => clip.read(channel, first as usize, out),
        (_, Some(staging)) => staging.read(channel, first, out),
        _ => out.fill(T::default()),
    };
    // From here on, frames count from the start of the node.
    let frame = frame - node.start();
    let data = plan.staging.map_or(0..node.end() - node.start(), Staging::range);
    let start = (data.start - frame).clamp(0, out.len() as i64) as usize;
    let end = (data.end - frame).clamp(0, out.len() as i64) as usize;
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
        let per_frame = last[0].to_f32() / plan.tail_frames as f32;
        let mut left = (data.end + plan.tail_frames - frame - end as i64).max(0) as i32;
        for sample in &mut out[end..] {
            left = (left - 1).max(0);
            *sample = T::from_f32(per_frame * left as f32);
        }
    }
}
