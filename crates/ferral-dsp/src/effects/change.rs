//! New settings without a click: for a moment an effect runs with both the old and the new, and fades between them.
//! Run by the mixer.

use super::EffectSettings;
use crate::dispatch;
use crate::kernels::{Block, Floats, level, vectors};
use fearless_simd::prelude::*;

/// The part of an effect that depends on its settings.
pub trait Tunable: Copy {
    /// Applies settings at once, and keeps its filters' states.
    fn tune(&mut self, settings: &EffectSettings, rate: f32);
}

/// An effect's state with its present settings, and a copy with the previous ones, which runs during a crossfade. Both
/// are boxed to keep them off a caller's small stack.
pub struct Change<T> {
    pub now: Box<T>,
    pub before: Box<T>,
    rate: f32,
    /// What `now` is tuned to.
    applied: Option<EffectSettings>,
    /// Settings wait for the fade in progress to end, so that there are never more than two.
    waiting: Option<EffectSettings>,
    /// The frames in a fade, and those of it that have passed.
    length: usize,
    elapsed: usize,
}

impl<T: Tunable> Change<T> {
    pub fn new(untuned: &T, rate: u32, fade_seconds: f32) -> Self {
        let rate = rate as f32;
        let length = (rate * fade_seconds) as usize;
        let boxed = || Box::new(*untuned);
        Self { now: boxed(), before: boxed(), rate, applied: None, waiting: None, length, elapsed: length }
    }

    pub fn update(&mut self, settings: &EffectSettings) {
        match &self.applied {
            Some(applied) => self.waiting = (applied != settings).then_some(*settings),
            None => self.apply(*settings),
        }
    }

    fn apply(&mut self, settings: EffectSettings) {
        self.now.tune(&settings, self.rate);
        self.applied = Some(settings);
    }

    /// Starts a block of `frames`. Returns the crossfade if one is under way, in which case `before` must be run too.
    pub fn advance(&mut self, frames: usize) -> Option<Fade> {
        if self.elapsed >= self.length {
            let settings = self.waiting.take()?;
            *self.before = *self.now;
            self.apply(settings);
            self.elapsed = 0;
        }
        let fade = Fade { elapsed: self.elapsed as f32, per_frame: (self.length as f32).recip() };
        self.elapsed += frames;
        Some(fade)
    }
}

/// How far a change has come at the start of a block.
#[derive(Clone, Copy)]
pub struct Fade {
    /// In frames.
    elapsed: f32,
    /// The share of the change that one frame is.
    per_frame: f32,
}

impl Fade {
    /// The same fade, `frames` into the block.
    pub fn later(self, frames: usize) -> Self {
        Self { elapsed: self.elapsed + frames as f32, ..self }
    }

    /// Crossfades from `before` to `now`, and leaves the result in `now`.
    #[inline(never)]
    pub fn blend(self, before: &[Block], now: &mut [Block], frames: usize) {
        dispatch!(level(), move simd => for (before, now) in before.iter().zip(now) {
            for at in vectors(simd, frames) {
                now.store(at, self.later(at).between(before.load(simd, at), now.load(simd, at)));
            }
        });
    }

    /// The crossfade of the block's first vector. It follows a smoothstep, so that neither end makes a click.
    #[inline(always)]
    pub fn between<S: Simd, V: Floats<S>>(self, before: V, now: V) -> V {
        let frames = V::counting(now.token()) + self.elapsed;
        let progress = (frames * self.per_frame).min(1.0);
        (now - before).mul_add(progress * progress * progress.mul_add(-2.0, 3.0), before)
    }
}
