//! The echo: one delay line with a tap for each side, the later of which is damped and fed back. Run by the mixer.

use super::change::{Change, Tunable};
use super::field::{self, AXIS_GAIN, Field};
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, MOST_FEEDBACK, SHORTEST_LOOP, Setup};
use crate::dispatch;
use crate::kernels::{Block, Delay, DelayBlock, Section, StateVariableFilter, denormals, level, vectors};
use crate::spatial::Place;

parameters! {
    DELAY = float(0.0, LONGEST_SECONDS[0], 0.1);
    LRDELAY = float(0.0, LONGEST_SECONDS[1], 0.1);
    DAMPING = float(0.0, 0.99, 0.5);
    FEEDBACK = float(0.0, 1.0, 0.5);
    SPREAD = float(-1.0, 1.0, -1.0);
}

pub static KIND: EffectKind = EffectKind { name: "echo", parameters: PARAMETERS, build };

/// The longest delay to the first tap, and from there to the second.
const LONGEST_SECONDS: [f32; 2] = [0.207, 0.404];
const FADE_SECONDS: f32 = 0.02;
/// The damping is a shelf at this many hertz, with no less than this gain there.
const DAMPING_CORNER: f32 = 5000.0;
const LEAST_DAMPED_GAIN: f32 = 0.0625;
/// The taps lie on the horizon, so the field has no height.
const PLACES: [Place; 3] = [Place::Field(0), Place::Field(1), Place::Field(3)];

fn build(setup: &Setup) -> Option<Box<dyn Effect>> {
    let longest = LONGEST_SECONDS.iter().map(|seconds| (seconds * setup.rate as f32).ceil() as usize).sum();
    let taps = Change::new(&EchoTaps::default(), setup.rate, FADE_SECONDS);
    Some(Box::new(Echo { taps, line: Delay::new(longest), longest, places: &PLACES }))
}

#[derive(Clone, Copy, Default)]
struct EchoTaps {
    /// The delay of each tap, in frames.
    delays: [usize; 2],
    /// The first tap's gain in the field's left and front channels. The second tap is its mirror image.
    left: f32,
    front: f32,
    /// The damping, times the feedback.
    filter: StateVariableFilter<1>,
}

impl Tunable for EchoTaps {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let [first, gap] = [DELAY, LRDELAY].map(|name| (settings.float(name) * rate).round() as usize);
        self.delays = [first, first + gap];
        let spread = settings.float(SPREAD);
        (self.left, self.front) = (AXIS_GAIN * spread, AXIS_GAIN * (1.0 - spread * spread).sqrt());
        let damped = (1.0 - settings.float(DAMPING)).max(LEAST_DAMPED_GAIN);
        let shelf = Section::high_shelf(damped, (DAMPING_CORNER / rate).into(), 1.0);
        self.filter.tune(shelf.scaled(settings.float(FEEDBACK).min(MOST_FEEDBACK)));
    }
}

impl EchoTaps {
    /// The frames that the sound takes to come round.
    fn round_trip(&self) -> usize {
        self.delays[1].max(SHORTEST_LOOP)
    }

    /// Writes the feedback for `frames` of the block, from `start` on, to the front of `fed`. `spare` is scratch.
    fn feed_back(
        &mut self,
        line: DelayBlock,
        start: usize,
        fed: &mut [Block; 1],
        spare: &mut [Block; 1],
        frames: usize,
    ) {
        let delay = self.round_trip();
        let late = &mut spare[0];
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            late.store(at, line.read(simd, start + at, delay));
        });
        self.filter.run(spare, fed, 0..frames);
    }

    fn listen(&self, line: DelayBlock, [all, left, front, _]: &mut Field, frames: usize) {
        let (delays, gains) = (self.delays, (self.left, self.front));
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            let (first, second) = (line.read(simd, at, delays[0]), line.read(simd, at, delays[1]));
            all.store(at, first + second);
            left.store(at, (first - second) * gains.0);
            front.store(at, (first + second) * gains.1);
        });
    }
}

struct Echo {
    taps: Change<EchoTaps>,
    line: Delay,
    longest: usize,
    places: &'static [Place],
}

impl Effect for Echo {
    fn update(&mut self, settings: &EffectSettings) {
        self.taps.update(settings);
        // Taps that are hard left and right leave the front channel silent.
        self.places = if settings.float(SPREAD).abs() == 1.0 { &PLACES[..2] } else { &PLACES };
    }

    fn inputs(&self) -> usize {
        1
    }

    fn places(&self) -> &[Place] {
        self.places
    }

    fn process(&mut self, [input, ..]: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let (output, old_output) = field::returned(output);
        let fade = self.taps.advance(frames);
        let (Change { now, before, .. }, line) = (&mut self.taps, &mut self.line);

        // A run can be no longer than the loop, or it would read what it has yet to write.
        let most = now.round_trip().min(fade.map_or(frames, |_| before.round_trip()));
        let [fed, old_fed, spare, _] = output.each_mut().map(std::array::from_mut);
        let mut start = 0;
        while start < frames {
            let run = most.min(frames - start);
            now.feed_back(line.block(), start, fed, spare, run);
            if let Some(fade) = fade {
                before.feed_back(line.block(), start, old_fed, spare, run);
                fade.later(start).blend(old_fed, fed, run);
            }
            let (mut line, fed) = (line.block(), &fed[0]);
            dispatch!(level(), move simd => for at in vectors(simd, run) {
                line.write(start + at, denormals::flush_lanes(input.load(simd, start + at) + fed.load(simd, at)));
            });
            start += run;
        }

        now.listen(line.block(), output, frames);
        if let Some(fade) = fade {
            before.listen(line.block(), old_output, frames);
            fade.blend(&old_output[..PLACES.len()], output, frames);
        }
        line.advance(frames);
    }

    fn longest_gap(&self) -> usize {
        // A longer delay may be set at any time, and must find the line empty.
        self.longest
    }
}
