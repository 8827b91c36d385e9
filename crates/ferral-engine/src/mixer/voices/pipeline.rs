//! The one way from a voice's data to the buses: read, filter, add. Runs on the mixer's thread.
//!
//! A signal that needs a filter waits in a lane until eight are there. One that goes unfiltered to one or two buses is
//! added as it is read.

use super::channel::VoiceChannel;
use super::cursor::{Cursor, HISTORY, Reader, Track, WINDOW};
use super::schedule::confine;
use super::voice::{Phase, Voice};
use crate::mixer::clock::Clock;
use crate::mixer::dry_path::DryBuses;
use crate::mixer::fader::bits;
use crate::mixer::slots::slot::Slot;
use crate::mixer::{MAX_SENDS, Position, SlotId, Sound, StreamSource};
use fearless_simd::Simd;
use ferral_dsp::kernels::{Bank, Block, Corner, Glide, LANES, Sink, Step};
use std::ops::Range;
use std::sync::Arc;

/// The last sample of a sound dies away in one part in this many of a second.
const TAILS_A_SECOND: u32 = 200;

/// Where the signals of one block go.
pub(crate) struct Destination<'a> {
    pub dry: &'a mut DryBuses,
    pub slots: &'a mut [Slot],
    pub corners: &'a [Corner; 2],
    pub clock: &'a Clock,
    pub ramp: u32,
    pub frames: usize,
}

/// A signal that waits for its filter.
#[derive(Clone, Copy)]
struct Lane {
    voice: usize,
    channel: usize,
    /// The paths that share it.
    paths: u8,
    glide: Glide,
}

/// Where data is gathered.
struct Windows {
    integers: [i16; WINDOW],
    floats: [f32; WINDOW],
}

/// One channel's data for one block.
struct Reading<'a, 'b> {
    cursor: Cursor<'a>,
    track: &'b Track<'a>,
    is_float: bool,
    channel: usize,
    history: &'b mut [f32; HISTORY],
    windows: &'b mut Windows,
}

impl Reading<'_, '_> {
    #[inline(always)]
    fn part<S: Simd>(&mut self, simd: S, frames: Range<usize>, sink: impl Sink<S>) {
        let (channel, history) = (self.channel, &mut *self.history);
        if self.is_float {
            self.cursor.read(
                simd,
                self.track,
                Reader { channel, history, window: &mut self.windows.floats },
                frames,
                sink,
            );
        } else {
            self.cursor.read(
                simd,
                self.track,
                Reader { channel, history, window: &mut self.windows.integers },
                frames,
                sink,
            );
        }
    }

    #[inline(always)]
    fn whole<S: Simd>(mut self, simd: S, frames: usize, block: &mut Block) {
        let (mut done, longest) = (0, self.track.longest_read());
        loop {
            self.part(simd, done..frames.min(done + longest), &mut *block);
            done += longest;
            if done >= frames {
                break;
            }
            self.cursor.advance(self.track, longest);
        }
    }
}

pub(crate) struct Pipeline {
    signals: [Block; LANES],
    lanes: [Lane; LANES],
    waiting: usize,
    windows: Windows,
    /// The channel that has just been read.
    raw: Block,
}

impl Pipeline {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            signals: [Block::SILENT; LANES],
            lanes: [Lane { voice: 0, channel: 0, paths: 0, glide: Glide::take(&mut 0, 1) }; LANES],
            waiting: 0,
            windows: Windows { integers: [0; WINDOW], floats: [0.0; WINDOW] },
            raw: Block::SILENT,
        })
    }

    /// Renders one block of every voice. Returns whether any of them needs routing again.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, voices: &mut [Box<Voice>], to: &mut Destination) -> bool {
        let mut stale = false;
        for index in 0..voices.len() {
            let (earlier, rest) = voices.split_at_mut(index);
            if let Some(later) = rest.get(2) {
                later.prefetch();
            }
            if let Some(next) = rest.get(1).filter(|next| !next.silent) {
                next.upcoming.fetch();
                next.strands.iter().for_each(VoiceChannel::prefetch);
            }
            let voice = &mut *rest[0];
            if voice.phase != Phase::Done {
                self.render(simd, voice, earlier, to);
                stale |= voice.stale;
                voice.stale &= voice.phase == Phase::Playing;
            }
        }
        if let Some((last, earlier)) = voices.split_last_mut().filter(|_| self.waiting > 0) {
            self.flush(simd, earlier, (&mut last.strands, &last.slots), to);
        }
        stale
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, voice: &mut Voice, earlier: &mut [Box<Voice>], to: &mut Destination) {
        let (mut wait, mut stop) = (0, None);
        if voice.timed {
            (wait, stop) = voice.bounds(to.clock, to.frames);
            voice.follow_ramps(to.clock, to.frames);
        }
        let frames = stop.unwrap_or(to.frames) - wait;
        let Some(ties) = voice.ties.as_mut().filter(|_| frames > 0) else {
            if stop.is_some() {
                voice.phase = Phase::Done;
            }
            return;
        };
        let (playing, mut step) = (voice.phase == Phase::Playing, voice.step);
        let mut staging = if let Sound::StreamSource(feed) = &ties.link.sound { feed.try_open() } else { None };
        if let Some(staging) = &staging {
            step = Step(
                ((step.0 as f64 * f64::from(staging.speed())) as u64).min(Step::ONE.0 * StreamSource::MAX_STEP as u64),
            );
            // A resume may know of a place that the last voice had already left behind.
            voice.position = voice.position.max(Position::at(ties.link.start() + staging.played()));
        }
        let mut track = Track {
            head: &ties.head,
            looping: voice.props.looping,
            open: voice.phase != Phase::Ended,
            staging: None,
            tail: (voice.rate / TAILS_A_SECOND + 1).into(),
            filter: voice.props.resampler.filter(step, voice.position.fraction, voice.rate),
            step,
        };
        let mut cursor = Cursor { link: &ties.link, position: voice.position, entry: voice.entry, laps: 0 };
        if let Some(staging) = &mut staging {
            let frame = voice.position.frame - ties.link.start();
            staging.stage(frame - HISTORY as i64..frame + cursor.span(&track, frames) as i64, playing);
            (track.staging, cursor.entry) = (Some(&**staging), i64::MIN);
        }

        let glide = Glide::take(&mut voice.ramp, to.frames);
        if !voice.silent {
            let (sends, mut heard) = (usize::from(voice.sends), false);
            let fusible = voice.plain && !voice.timed && to.dry.ears.is_none() && frames <= track.longest_read();
            for channel in 0..voice.strands.len() {
                let strand = &mut voice.strands[channel];
                let paths = strand.paths(sends);
                let (history, windows) = (&mut strand.history, &mut self.windows);
                let mut reading =
                    Reading { cursor, track: &track, is_float: voice.is_float, channel, history, windows };
                heard |= paths != 0;
                let (fader, buses) = (&mut strand.outlet.fader, &mut to.dry.buses);
                if fusible && fader.mask().count_ones() == 2 {
                    reading.part(simd, 0..frames, fader.fan::<S, 2>(simd, buses, glide));
                } else if fusible && fader.mask().count_ones() == 1 {
                    reading.part(simd, 0..frames, fader.fan::<S, 1>(simd, buses, glide));
                } else if paths != 0 {
                    reading.whole(simd, frames, &mut self.raw);
                    if voice.timed {
                        let block = &mut self.raw[..to.frames + LANES];
                        confine(block, wait, frames, wait > 0 && !voice.fresh);
                        voice.envelope.inspect(|envelope| envelope.shape(block, to.clock));
                    }
                    let lane = Lane { voice: earlier.len(), channel, paths, glide };
                    self.distribute(simd, lane, voice.plain, earlier, (&mut voice.strands, &voice.slots), to);
                }
            }
            voice.silent = !heard;
        }

        let mut over = cursor.advance(&track, frames);
        if !voice.silent {
            voice.upcoming = cursor.upcoming(&track, frames);
        }
        let mut beyond = cursor.position.frame - cursor.link.end();
        if let Some(staging) = track.staging {
            let frame = cursor.position.frame - cursor.link.start();
            (over, beyond) = (staging.is_over_at(frame), frame - staging.range().end);
        }
        let (tail, moved) = (track.tail, (!Arc::ptr_eq(cursor.link, &ties.link)).then(|| Arc::clone(cursor.link)));
        (voice.position, voice.entry, voice.fresh) = (cursor.position, cursor.entry, false);
        if cursor.laps > 0 {
            voice.laps = voice.laps.wrapping_add(cursor.laps);
        }
        drop(staging);
        if let Some(link) = moved {
            ties.link = link;
        }
        match voice.phase {
            // Under a budget, its place is free for another.
            _ if stop.is_some() => (voice.phase, voice.stale) = (Phase::Done, true),
            Phase::Playing if over => (voice.phase, voice.ringing, voice.stale) = (Phase::Ended, 2 * to.ramp, true),
            Phase::Ended if voice.silent || beyond > 2 * tail => voice.phase = Phase::Done,
            Phase::Ended if voice.ringing as usize <= frames => voice.fade(to.ramp),
            Phase::Ended => voice.ringing -= frames as u32,
            Phase::Fading if glide.arrives() => voice.phase = Phase::Done,
            _ => {}
        }
    }

    /// Sends `raw` down the paths of `lane`: at once where they are flat, and else by a lane for each filter.
    #[inline(always)]
    fn distribute<S: Simd>(
        &mut self,
        simd: S,
        lane: Lane,
        plain: bool,
        earlier: &mut [Box<Voice>],
        current: Current,
        to: &mut Destination,
    ) {
        let (strands, slots) = current;
        let (mut left, mut flat) = (if plain { 0 } else { lane.paths }, if plain { lane.paths } else { 0 });
        while left != 0 {
            let tones = &strands[lane.channel].tones;
            let tone = &tones[left.trailing_zeros() as usize];
            let paths = bits(left.into()).fold(0, |paths, path| paths | u8::from(tones[path].matches(tone)) << path);
            left &= !paths;
            if tone.is_flat() {
                flat = paths;
                continue;
            }
            self.signals[self.waiting][..to.frames + LANES].copy_from_slice(&self.raw[..to.frames + LANES]);
            self.lanes[self.waiting] = Lane { paths, ..lane };
            self.waiting += 1;
            if self.waiting == LANES {
                self.flush(simd, earlier, (&mut *strands, slots), to);
            }
        }
        if flat != 0 {
            add(simd, &self.raw, &mut strands[lane.channel], slots, flat, lane.glide, to);
        }
    }

    /// Filters the signals that wait, and adds them into their buses.
    #[inline(never)]
    fn flush<S: Simd>(&mut self, simd: S, earlier: &mut [Box<Voice>], current: Current, to: &mut Destination) {
        simd.vectorize(
            #[inline(always)]
            || {
                let lanes = &self.lanes[..std::mem::take(&mut self.waiting)];
                let (mut banks, mut used) = ([Bank::PASSING; 2], [false; 2]);
                for (index, lane) in lanes.iter().enumerate() {
                    let strands = earlier.get_mut(lane.voice).map_or(&mut *current.0, |voice| &mut voice.strands);
                    let tone = &mut strands[lane.channel].tones[lane.paths.trailing_zeros() as usize];
                    let [high, low] = tone.load(&mut banks, index, to.corners, lane.glide, 2 * to.ramp);
                    used = [used[0] | high, used[1] | low];
                }
                for (bank, used) in banks.iter_mut().zip(used) {
                    if used {
                        bank.run(simd, &mut self.signals, to.frames);
                    }
                }
                for (index, lane) in lanes.iter().enumerate() {
                    let (strands, slots) = match earlier.get_mut(lane.voice) {
                        Some(voice) => (&mut voice.strands[..], &voice.slots),
                        None => (&mut *current.0, current.1),
                    };
                    let (strand, first) = (&mut strands[lane.channel], lane.paths.trailing_zeros() as usize);
                    strand.tones[first].unload(&banks, index);
                    bits(lane.paths.into()).skip(1).for_each(|path| strand.tones[path] = strand.tones[first]);
                    add(simd, &self.signals[index], strand, slots, lane.paths, lane.glide, to);
                }
            },
        );
    }
}

/// The strands and slots of the voice that is being rendered, which the list of earlier ones does not reach.
type Current<'a> = (&'a mut [VoiceChannel], &'a [SlotId; MAX_SENDS]);

/// Adds a signal into the buses of a strand's `paths`.
#[inline(never)]
fn add<S: Simd>(
    simd: S,
    signal: &Block,
    strand: &mut VoiceChannel,
    slots: &[SlotId; MAX_SENDS],
    paths: u8,
    glide: Glide,
    to: &mut Destination,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            if paths & 1 != 0 {
                strand.outlet.add(simd, signal, to.dry, glide);
            }
            for send in bits((paths >> 1).into()) {
                strand.sends[send].add(simd, signal, &mut to.slots[usize::from(slots[send].0)].input, glide);
            }
        },
    );
}
