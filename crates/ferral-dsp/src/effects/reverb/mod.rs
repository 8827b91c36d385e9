//! Reverb and EAX reverb. Built by a calling thread, run by the mixer.
//!
//! ```text
//! field → input → delay ─┬→ early reflections ───────────┬→ output → field
//!                        └→ diffuser → burst ─┬──────────┤
//!                                             ├→ tail ───┤
//!                                             └→ echo ───┘
//! ```
//!
//! Each stage runs over a whole block, from one set of delay lines into the next. The lines hold the sound and a
//! `ReverbTuning` holds the delays, gains and filters that the settings give. When those change, each stage runs with
//! the old tuning and the new, and what it writes is crossfaded: no tap slides, so no pitch bends, and the tail rings
//! on.
//!
//! Between the input and the output the four channels are in A-format: one for each *corner* of a tetrahedron.

mod absorption;
mod acoustics;
mod delay_line;
mod diffuser;
mod early;
mod echo;
mod input;
mod output;
pub mod parameters;
mod presets;
mod scatter;
mod shelves;
mod tail;
mod vibrato;

pub use presets::{PRESETS, Preset};

use super::change::{Change, Fade, Tunable};
use super::field::{self, Field, fields};
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, Room, Setup};
use crate::dispatch;
use crate::kernels::{Block, Prefetch, boxed_array, level, vectors};
use crate::spatial::{FIELD_CHANNELS, Place};
use absorption::AbsorbedBlock;
use acoustics::Acoustics;
use delay_line::{DelayLine, load, spans, store, taps};
use diffuser::{Diffuser, ROUNDS};
use early::EarlyReflections;
use echo::CyclicEcho;
use input::{AllPasses, InputTuning};
use output::{OutputMix, ReverbParts};
use std::array::from_mut;
use tail::{LateTail, TailLines};

pub static STANDARD: EffectKind =
    EffectKind { name: "reverb", parameters: parameters::STANDARD, build: |setup| Reverb::build(setup, false) };
pub static EAX: EffectKind =
    EffectKind { name: "EAX reverb", parameters: parameters::PARAMETERS, build: |setup| Reverb::build(setup, true) };

const FADE_SECONDS: f32 = 0.03;
/// The seconds from the input to the latest tap: the longest delay of the reflections, and then all of them,
/// which outlast the longest delay of the late reverb.
const LONGEST_WAIT: f32 = 0.3 + early::LONGEST;
/// The seconds from there to the first echo, with some to spare.
const LONGEST_TRIP: f32 = 0.35;
/// The blocks of scratch that a stage may use: three fields.
const SCRATCH: usize = 3 * FIELD_CHANNELS;

#[derive(Clone, Copy, Default)]
struct ReverbTuning {
    /// The user's gain on the output.
    boost: f32,
    input: InputTuning,
    early: EarlyReflections,
    diffuser: Diffuser,
    tail: LateTail,
    echo: CyclicEcho,
    output: OutputMix,
    /// The most frames for which the output may be silent while sound is still in the lines.
    longest_gap: usize,
}

impl Tunable for ReverbTuning {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let room = Acoustics::new(settings, rate);
        self.input.tune(&room);
        self.early.tune(&room);
        self.diffuser = Diffuser::new(&room);
        self.tail.tune(&room);
        self.echo.tune(&room);
        self.output = OutputMix::new(&room, &self.diffuser, &self.tail, &self.echo, self.boost);
        let unheard = if self.output.hides_tail() { room.longest_decay() } else { 0.0 };
        self.longest_gap = room.frames(LONGEST_WAIT + LONGEST_TRIP + 1.5 * unheard);
    }
}

struct Reverb {
    change: Change<ReverbTuning>,
    room: Option<Room>,
    all_passes: AllPasses,
    /// The pre-delay lines, which the early reflections and the diffuser both read.
    entered: [DelayLine; 4],
    /// The last round's lines hold the burst.
    diffused: [[DelayLine; 4]; ROUNDS],
    tail: TailLines,
    /// The lines of the cyclic echo, which only the EAX reverb has.
    echo: Option<[DelayLine; 4]>,
    /// Whether the echo's lines were run in the last block. If not, what they hold is stale.
    echoing: bool,
    absorbed: AbsorbedBlock,
    scratch: Box<[Block; SCRATCH]>,
    /// What a stage wrote with the old tuning.
    faded: Box<[Block; SCRATCH]>,
}

impl Reverb {
    fn build(setup: &Setup, with_echo: bool) -> Option<Box<dyn Effect>> {
        let rate = setup.rate as f32;
        Some(Box::new(Self {
            change: Change::new(
                &ReverbTuning { boost: setup.reverb_gain, ..ReverbTuning::default() },
                setup.rate,
                FADE_SECONDS,
            ),
            room: None,
            all_passes: AllPasses::new(rate),
            entered: std::array::from_fn(|_| DelayLine::new((LONGEST_WAIT * rate) as usize + 2)),
            diffused: Diffuser::lines(rate),
            tail: TailLines::new(rate),
            echo: with_echo.then(|| CyclicEcho::lines(rate)),
            echoing: false,
            absorbed: AbsorbedBlock::silent(),
            scratch: boxed_array(Block::SILENT),
            faded: boxed_array(Block::SILENT),
        }))
    }

    /// Filters the input, and writes it to the pre-delay lines.
    fn enter(&mut self, input: &Field, fade: Option<Fade>, frames: usize) {
        let Change { now, before, .. } = &mut self.change;
        let mut toned = now.input.tone.run(input, fields(&mut *self.scratch), frames);
        if let Some(fade) = fade {
            let [mixed, scratch @ ..] = fields::<3>(&mut *self.faded);
            field::copy(toned, mixed, frames);
            fade.blend(before.input.tone.run(input, scratch, frames), mixed, frames);
            toned = mixed;
        }
        self.all_passes.run(&now.input, fade.map(|fade| (fade, &before.input)), toned, &mut self.entered, frames);
    }

    fn diffuse(&mut self, fade: Option<Fade>, frames: usize) {
        let mut input = &self.entered;
        for (round, lines) in self.diffused.iter_mut().enumerate() {
            feed(from_mut(lines), &mut self.change, fade, &mut self.faded, frames, |tuning, [lines]| {
                tuning.diffuser.rounds[round].run(input, lines, frames);
            });
            input = lines;
        }
    }

    /// Runs the feedback loops of the tail and the echo. A block that is longer than a damped line is run in pieces.
    fn circulate(&mut self, fade: Option<Fade>, frames: usize) {
        let Change { now, before, .. } = &self.change;
        let tunings = [now, if fade.is_some() { before } else { now }];
        let echoing = tunings.iter().any(|tuning| tuning.echo.is_heard());
        if echoing && !self.echoing {
            self.echo.iter_mut().flatten().for_each(DelayLine::clear);
        }
        self.echoing = echoing;
        let tail_fade = fade.filter(|_| !now.tail.sounds_like(&before.tail));
        let longest = tunings.iter().fold(frames, |run, tuning| run.min(tuning.tail.longest_run()));

        for done in (0..frames).step_by(longest) {
            let run = longest.min(frames - done);
            let burst = taps(&self.diffused[ROUNDS - 1], [0; 4], frames - done);
            let fade = fade.map(|fade| fade.later(done));
            let tail_fade = tail_fade.map(|fade| fade.later(done));
            let TailLines { front, third, last } = &mut self.tail;
            feed(front, &mut self.change, tail_fade, &mut self.faded, run, |tuning, front| {
                tuning.tail.absorb(front, last, burst, &mut self.absorbed, &mut *self.scratch, run);
            });
            feed(from_mut(third), &mut self.change, tail_fade, &mut self.faded, run, |tuning, [third]| {
                tuning.tail.plain(0).run(&front[1], third, run);
            });
            feed(from_mut(last), &mut self.change, tail_fade, &mut self.faded, run, |tuning, [last]| {
                tuning.tail.plain(1).run(third, last, run);
            });
            if let Some(lines) = self.echo.as_mut().filter(|_| echoing) {
                feed(from_mut(lines), &mut self.change, fade, &mut self.faded, run, |tuning, [lines]| {
                    tuning.echo.run(burst, lines, fields(&mut *self.scratch), run);
                });
            }
        }
    }

    /// Taps the early reflections, and mixes them with the late reverb into the returned field.
    fn leave(&mut self, output: &mut [Block; MAX_RETURNS], fade: Option<Fade>, frames: usize) {
        let (output, before) = field::returned(output);
        let latest = |lines| taps(lines, [0; 4], frames);
        let mut hear = |tuning: &ReverbTuning, output| {
            let [early] = fields(&mut *self.scratch);
            tuning.early.run(&self.entered, early, frames);
            let parts = ReverbParts {
                early: spans(early),
                burst: latest(&self.diffused[ROUNDS - 1]),
                tail: latest(&self.tail.last),
                echo: self.echo.as_ref().filter(|_| tuning.echo.is_heard()).map(latest),
            };
            tuning.output.run(parts, output, frames);
        };
        hear(&self.change.now, output);
        if let Some(fade) = fade {
            hear(&self.change.before, before);
            fade.blend(before, output, frames);
        }
    }
}

/// Has `stage` write the next `frames` of `lines`. During a fade it runs with each tuning, and the results are blended.
#[inline]
fn feed<const SETS: usize>(
    lines: &mut [[DelayLine; 4]; SETS],
    change: &mut Change<ReverbTuning>,
    fade: Option<Fade>,
    faded: &mut [Block; SCRATCH],
    frames: usize,
    mut stage: impl FnMut(&mut ReverbTuning, &mut [[DelayLine; 4]; SETS]),
) {
    if fade.is_some() {
        stage(&mut change.before, lines);
        lines.as_flattened_mut().iter_mut().zip(&mut *faded).for_each(|(line, faded)| faded.0 = *line.next());
    }
    stage(&mut change.now, lines);
    if let Some(fade) = fade {
        blend(fade, faded, lines.as_flattened_mut(), frames);
    }
    lines.as_flattened_mut().iter_mut().for_each(|line| line.commit(frames));
}

#[inline(never)]
fn blend(fade: Fade, before: &[Block], lines: &mut [DelayLine], frames: usize) {
    dispatch!(level(), simd => for (before, line) in before.iter().zip(lines) {
        let now = line.next();
        for at in vectors(simd, frames) {
            store(now, at, fade.later(at).between(before.load(simd, at), load(simd, now, at)));
        }
    });
}

impl Effect for Reverb {
    fn update(&mut self, settings: &EffectSettings) {
        let settings = parameters::as_eax(settings);
        self.room = Some(Room {
            rolloff_factor: settings.float(parameters::ROOM_ROLLOFF_FACTOR),
            decay_time: settings.float(parameters::DECAY_TIME),
            air_absorption_gain_hf: settings.float(parameters::AIR_ABSORPTION_GAINHF),
        });
        self.change.update(&settings);
    }

    fn inputs(&self) -> usize {
        FIELD_CHANNELS
    }

    fn places(&self) -> &[Place] {
        &field::PLACES
    }

    fn process(&mut self, input: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let fade = self.change.advance(frames);
        self.enter(input, fade, frames);
        self.diffuse(fade, frames);
        self.circulate(fade, frames);
        self.leave(output, fade, frames);
    }

    fn longest_gap(&self) -> usize {
        self.change.now.longest_gap
    }

    fn prefetch(&self) {
        let tuning = &self.change.now;
        Prefetch::fetch_pages(&*self.scratch);
        tuning.early.prefetch(&self.entered);
        let mut input = &self.entered;
        for (round, lines) in tuning.diffuser.rounds.iter().zip(&self.diffused) {
            round.prefetch(input, lines);
            input = lines;
        }
        tuning.tail.prefetch(&self.tail);
    }

    fn room(&self) -> Option<Room> {
        self.room
    }
}
