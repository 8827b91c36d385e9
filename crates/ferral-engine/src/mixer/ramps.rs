//! Ramps of a gain or a pitch on the device's clock. Calling threads queue them, and the mixer only reads them.

use std::f32::consts::FRAC_PI_2;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

/// The shape of a ramp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// Equal steps in equal times.
    Linear,
    /// Equal ratios in equal times. An end at zero counts as 80 dB below the other end until it is reached.
    Exponential,
    /// A quarter of a sine or a cosine, so that the powers of a fade in and a fade out add up to a constant.
    EqualPower,
}

/// A property that can be ramped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ramped {
    /// The gain.
    Gain,
    /// The pitch.
    Pitch,
}

/// A value that goes from `from` to `to`, neither of them negative, between two times of the device's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    pub from: f32,
    pub to: f32,
    pub start: Duration,
    pub end: Duration,
    pub curve: Curve,
}

impl Ramp {
    /// -80 dB.
    pub const FLOOR: f32 = 1e-4;

    pub fn at(&self, time: Duration) -> f32 {
        if time >= self.end {
            return self.to;
        }
        if time <= self.start {
            return self.from;
        }
        self.along((time - self.start).div_duration_f32(self.end - self.start))
    }

    /// The value when `share` of the ramp, between 0 and 1, has passed.
    pub(crate) fn along(&self, share: f32) -> f32 {
        let greater = self.from.max(self.to);
        let floor = greater * Self::FLOOR;
        match self.curve {
            Curve::Exponential if floor > f32::MIN_POSITIVE => {
                let from = self.from.max(floor);
                (from * (self.to.max(floor) / from).powf(share)).min(greater)
            }
            Curve::EqualPower => {
                let (sine, cosine) = (share * FRAC_PI_2).sin_cos();
                (self.from * cosine).hypot(self.to * sine).min(greater)
            }
            _ => self.from + (self.to - self.from) * share,
        }
    }
}

/// The ramps of one property, in the order of their starts. Each holds until the next starts, even if it has not ended
/// by then, and each starts from the value that the one before has at that time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RampQueue(pub Vec<Ramp>);

impl RampQueue {
    /// The most ramps of one property that have yet to end.
    pub const MOST_RAMPS: usize = 32;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ramp that holds at `time`, or the first if none has started, and all after it.
    pub(crate) fn remaining(&self, time: Duration) -> &[Ramp] {
        &self.0[self.0.partition_point(|ramp| ramp.start <= time).saturating_sub(1)..]
    }

    /// `None` if there are no ramps.
    pub fn at(&self, time: Duration) -> Option<f32> {
        self.remaining(time).first().map(|ramp| ramp.at(time))
    }

    /// The greatest value between two times, or 0 if there are no ramps.
    pub fn highest(&self, times: RangeInclusive<Duration>) -> f32 {
        let (first, last) = times.into_inner();
        // Each ramp only rises or only falls, so the greatest is at one of the two times, or where one ramp hands over
        // to the next.
        let mut highest = self.at(first).unwrap_or(0.0).max(self.at(last).unwrap_or(0.0));
        for ramp in self.0.iter().filter(|ramp| first < ramp.start && ramp.start <= last) {
            highest = highest.max(ramp.from);
        }
        highest
    }

    /// Whether a ramp is under way at any moment between two times.
    pub(crate) fn moves_within(&self, times: RangeInclusive<Duration>) -> bool {
        self.remaining(*times.start()).iter().any(|ramp| ramp.start <= *times.end() && ramp.end >= *times.start())
    }

    /// If the last ramp has ended by `time`, empties the queue and returns the value that it ended at. It frees
    /// nothing.
    pub(crate) fn finish(&mut self, time: Duration) -> Option<f32> {
        let value = self.0.last().filter(|last| last.end <= time)?.to;
        self.0.clear();
        Some(value)
    }

    /// Forgets the ramps that have no bearing from `time` on.
    pub fn forget_past(&mut self, time: Duration) {
        let remaining = self.remaining(time);
        let has_ended = remaining.first().is_some_and(|ramp| ramp.end <= time);
        let past = self.0.len() - remaining.len() + usize::from(has_ended);
        self.0.drain(..past);
    }

    /// The part of the queue that a ramp between these times takes the place of. It is empty if none overlaps.
    fn displaced_by(&self, times: &Range<Duration>) -> Range<usize> {
        let is_step = times.is_empty();
        let place = self.0.partition_point(|ramp| ramp.start < times.start || (ramp.end <= times.start && !is_step));
        let cuts_earlier = place > 0 && self.0[place - 1].end > times.start;
        match self.0.get(place) {
            Some(next) if cuts_earlier || next.start < times.end => place..self.0.len(),
            // Of two steps at one time, only the later call counts.
            Some(next) if next.end == times.start => place..place + 1,
            _ => place..place,
        }
    }

    pub fn has_room_for(&self, times: &Range<Duration>) -> bool {
        self.0.len() - self.displaced_by(times).len() < Self::MOST_RAMPS
    }

    /// Adds a ramp to a property whose value is `plain` while it has none. Returns the value that all of them end at.
    pub fn add(&mut self, plain: f32, curve: Curve, to: f32, times: Range<Duration>) -> f32 {
        let from = self.0.first().map_or(plain, |first| first.from);
        self.0.splice(self.displaced_by(&times), [Ramp { from, to, start: times.start, end: times.end, curve }]);
        for index in 1..self.0.len() {
            self.0[index].from = self.0[index - 1].at(self.0[index].start);
        }
        self.0.last().map_or(to, |last| last.to)
    }
}

/// The ramps of a source or a group. While a property has any, they stand in for its plain value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ramps {
    pub gain: RampQueue,
    pub pitch: RampQueue,
}

impl Ramps {
    pub fn is_empty(&self) -> bool {
        self.gain.is_empty() && self.pitch.is_empty()
    }

    pub fn of(&self, property: Ramped) -> &RampQueue {
        match property {
            Ramped::Gain => &self.gain,
            Ramped::Pitch => &self.pitch,
        }
    }

    pub fn of_mut(&mut self, property: Ramped) -> &mut RampQueue {
        match property {
            Ramped::Gain => &mut self.gain,
            Ramped::Pitch => &mut self.pitch,
        }
    }

    /// Moves them all later, by the length of a pause.
    pub fn delay(&mut self, by: Duration) {
        for ramp in self.gain.0.iter_mut().chain(&mut self.pitch.0) {
            ramp.start = ramp.start.saturating_add(by);
            ramp.end = ramp.end.saturating_add(by);
        }
    }
}
