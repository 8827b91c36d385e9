//! The pitch shifter: a phase vocoder that moves each peak of the spectrum whole, with the bins around it, after
//! Laroche and Dolson. All channels get the same shift and the same phase, so directions are kept. Run by the mixer.
//!
//! Phases are in *turns*: 1 is a whole cycle.

use super::field::{self, Field};
use super::{Effect, EffectKind, EffectSettings, MAX_RETURNS, Setup};
use crate::dispatch;
use crate::kernels::{Block, FftWorkspace, level, sine};
use crate::spatial::{FIELD_CHANNELS, Place};
use fearless_simd::{f32x8, prelude::*};
use std::f32::consts::{PI, TAU};

parameters! {
    COARSE_TUNE = integer(-12, 12, 12);
    FINE_TUNE = integer(-50, 50, 0);
}

pub static KIND: EffectKind = EffectKind {
    name: "pitch shifter",
    parameters: PARAMETERS,
    build: |setup| Some(Box::new(PitchShifter::new(setup))),
};

/// The windows that cover each frame.
const OVERLAP: usize = 4;
/// The widest bin, in hertz. A window is 1,024 frames at 44.1 and 48 kHz, which is also the latency.
const BIN_WIDTH: u32 = 48;
/// The peaks whose moves are planned side by side, one a lane.
const PEAKS_AT_ONCE: usize = 8;

/// One frequency of each channel, as real and imaginary parts in turn.
type FieldBin = [f32; 2 * FIELD_CHANNELS];

struct PitchShifter {
    fft: FftWorkspace,
    window: Box<[f32]>,
    /// The input of the window that is being filled, and the overlap-add of the windows that are being played.
    heard: [Box<[f32]>; FIELD_CHANNELS],
    sums: [Box<[f32]>; FIELD_CHANNELS],
    /// The frames since the last window.
    elapsed: usize,
    peaks: PeakShifter,
    gain: f32,
}

fn zeros<T: Clone + Default>(length: usize) -> Box<[T]> {
    vec![T::default(); length].into()
}

impl PitchShifter {
    fn new(setup: &Setup) -> Self {
        let length = (setup.rate / BIN_WIDTH).next_power_of_two() as usize;
        let fft = FftWorkspace::new(length);
        Self {
            window: (0..length).map(|n| (PI * n as f32 / length as f32).sin().powi(2)).collect(),
            heard: std::array::from_fn(|_| zeros(length)),
            sums: std::array::from_fn(|_| zeros(length)),
            elapsed: 0,
            peaks: PeakShifter::new(fft.bins()),
            gain: 0.0,
            fft,
        }
    }

    /// Shifts the window that has just been filled, and moves on by a hop.
    #[inline(always)]
    fn hop<S: Simd>(&mut self, simd: S) {
        let (length, hop) = (self.window.len(), self.window.len() / OVERLAP);
        for (channel, heard) in self.heard.iter_mut().enumerate() {
            for ((sample, heard), weight) in self.fft.samples.iter_mut().zip(&*heard).zip(&self.window) {
                *sample = heard * weight;
            }
            heard.copy_within(hop.., 0);
            self.fft.analyse();
            for ((bin, re), im) in self.peaks.input.iter_mut().zip(&self.fft.real).zip(&self.fft.imaginary) {
                bin.as_chunks_mut().0[channel] = [*re, *im];
            }
        }
        self.peaks.shift(simd);
        for (channel, sum) in self.sums.iter_mut().enumerate() {
            for ((bin, re), im) in self.peaks.output.iter().zip(&mut self.fft.real).zip(&mut self.fft.imaginary) {
                [*re, *im] = bin.as_chunks().0[channel];
            }
            self.fft.synthesise();
            sum.copy_within(hop.., 0);
            sum[length - hop..].fill(0.0);
            let gain = self.gain;
            for ((sum, sample), weight) in sum.iter_mut().zip(&self.fft.samples).zip(&self.window) {
                *sum += gain * weight * sample;
            }
        }
    }
}

impl Effect for PitchShifter {
    /// The windows overlap, so they fade from one setting to the next.
    fn update(&mut self, settings: &EffectSettings) {
        let cents = 100.0 * settings.float(COARSE_TUNE) + settings.float(FINE_TUNE);
        self.peaks.ratio = (cents / 1200.0).exp2();
        // OpenAL Soft is a little loud when it lowers the pitch, and soon 3 dB quieter when it raises it.
        let level = 0.82 + 0.3 * self.peaks.ratio.max(1.0).powi(-8);
        // The mean of the squared window is 3/8.
        self.gain = level / (OVERLAP as f32 * 0.375);
    }

    fn inputs(&self) -> usize {
        FIELD_CHANNELS
    }

    fn places(&self) -> &[Place] {
        &field::PLACES
    }

    fn process(&mut self, input: &Field, output: &mut [Block; MAX_RETURNS], frames: usize) {
        let (length, hop) = (self.window.len(), self.window.len() / OVERLAP);
        let mut done = 0;
        while done < frames {
            let run = (hop - self.elapsed).min(frames - done);
            for (channel, (heard, sum)) in self.heard.iter_mut().zip(&self.sums).enumerate() {
                heard[length - hop + self.elapsed..][..run].copy_from_slice(&input[channel][done..][..run]);
                output[channel][done..][..run].copy_from_slice(&sum[self.elapsed..][..run]);
            }
            done += run;
            self.elapsed = (self.elapsed + run) % hop;
            if self.elapsed == 0 {
                dispatch!(narrow level(), simd => self.hop(simd));
            }
        }
    }

    fn longest_gap(&self) -> usize {
        2 * self.window.len()
    }
}

/// Moves the peaks of one spectrum after another.
struct PeakShifter {
    ratio: f32,
    input: Box<[FieldBin]>,
    previous: Box<[FieldBin]>,
    output: Box<[FieldBin]>,
    /// For each bin, the turns by which its peak's phase was advanced in the last window.
    phase_shifts: Box<[f32]>,
    power: Box<[f32]>,
    /// The bins of the peaks, and how each is moved.
    found: Box<[usize]>,
    moves: Box<[PeakMove]>,
}

/// How a peak is moved: by a whole number of bins, and a fraction more.
#[derive(Clone, Copy, Default)]
struct PeakMove {
    bins: isize,
    turns: f32,
    /// The cosine and sine of `turns`.
    rotation: [f32; 2],
    /// The shares of the two bins that it falls between.
    shares: [f32; 2],
}

impl PeakShifter {
    fn new(bins: usize) -> Self {
        Self {
            ratio: 1.0,
            input: zeros(bins),
            previous: zeros(bins),
            output: zeros(bins),
            phase_shifts: zeros(bins),
            power: zeros(bins),
            found: zeros(bins + PEAKS_AT_ONCE),
            moves: zeros(bins + PEAKS_AT_ONCE),
        }
    }

    #[inline(always)]
    fn shift<S: Simd>(&mut self, simd: S) {
        let count = self.find(simd);
        for first in (0..count).step_by(PEAKS_AT_ONCE) {
            self.plan(simd, first);
        }
        self.output.fill(FieldBin::default());
        let mut start = 0;
        for peak in 0..count {
            let end =
                if peak + 1 < count { self.valley(self.found[peak], self.found[peak + 1]) } else { self.input.len() };
            let PeakMove { bins, turns, rotation: [cosine, sine], shares } = self.moves[peak];
            for from in start..end {
                self.phase_shifts[from] = turns;
                let to = from.wrapping_add_signed(bins);
                if let Some([lower, upper]) = self.output.get_mut(to..to.wrapping_add(2)) {
                    let bin = f32x8::load_array(simd, self.input[from]);
                    let bin = bin.mul_add(cosine, times_i(bin) * sine);
                    bin.mul_add(shares[0], *lower).store_array(lower);
                    bin.mul_add(shares[1], *upper).store_array(upper);
                }
            }
            start = end;
        }
        std::mem::swap(&mut self.input, &mut self.previous);
    }

    /// Lists the bins that are louder than their neighbours, and returns how many there are.
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S) -> usize {
        for (power, bin) in self.power.iter_mut().zip(&self.input) {
            let bin = f32x8::load_array_ref(simd, bin);
            *power = (bin * bin).reduce_sum();
        }
        let mut count = 0;
        for (bin, around) in (1..).zip(self.power.windows(3)) {
            self.found[count] = bin;
            count += usize::from((around[1] > around[0]) & (around[1] >= around[2]));
        }
        // A spectrum that only falls or rises is moved as one.
        self.found[count] = 0;
        count.max(1)
    }

    /// The first bin that goes with the upper of two peaks.
    #[inline(always)]
    fn valley(&self, lower: usize, upper: usize) -> usize {
        let mut bin = lower + 1;
        while bin + 1 < upper && self.power[bin + 1] < self.power[bin] {
            bin += 1;
        }
        bin + usize::from(self.power[lower] > self.power[upper])
    }

    /// Works out the moves of a vector of peaks.
    #[inline(always)]
    fn plan<S: Simd>(&mut self, simd: S, first: usize) {
        let [mut bins, mut phase_shifts, mut along, mut across] = [f32x8::splat(simd, 0.0); 4];
        for (lane, &bin) in self.found[first..][..PEAKS_AT_ONCE].iter().enumerate() {
            let now = f32x8::load_array(simd, self.input[bin]);
            let before = f32x8::load_array(simd, self.previous[bin]);
            bins[lane] = bin as f32;
            phase_shifts[lane] = self.phase_shifts[bin];
            // The angle of this point is the phase that the peak has gained since the last window.
            along[lane] = (now * before).reduce_sum();
            across[lane] = (now * times_i(before)).reduce_sum();
        }
        // The true frequency, in bins, follows from how much more phase that is than the bin's centre would gain.
        let overlap = OVERLAP as f32;
        let frequency = wrapped(angle(along, across) - bins / overlap).mul_add(overlap, bins);
        let shift = frequency * (self.ratio - 1.0);
        let turns = wrapped(phase_shifts + shift / overlap);
        let whole = shift.floor();
        let cosines = sine(wrapped(turns + 0.25));
        let sines = sine(turns);
        let part = shift - whole;
        // Phases count from the window's middle, so each bin of shift changes the sign. Sharing between two bins
        // narrows the window, which costs up to a tenth of the level.
        let sign = wrapped(whole * 0.5).abs().mul_add(-4.0, 1.0);
        let scale = sign / (part * (1.0 - part)).mul_add(-0.39, 1.0);
        let lower = scale * (1.0 - part);
        let upper = -scale * part;
        for (lane, planned) in self.moves[first..][..PEAKS_AT_ONCE].iter_mut().enumerate() {
            let rotation = [cosines[lane], sines[lane]];
            let shares = [lower[lane], upper[lane]];
            *planned = PeakMove { bins: whole[lane] as isize, turns: turns[lane], rotation, shares };
        }
    }
}

/// Multiplies each channel's complex number by i.
#[inline(always)]
fn times_i<S: Simd>(bin: f32x8<S>) -> f32x8<S> {
    let swapped = [bin[1], bin[0], bin[3], bin[2], bin[5], bin[4], bin[7], bin[6]];
    f32x8::load_array(bin.simd, [-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0]) * f32x8::load_array(bin.simd, swapped)
}

/// The same angles, within half a turn of 0.
#[inline(always)]
fn wrapped<S: Simd>(turns: f32x8<S>) -> f32x8<S> {
    turns - turns.round_ties_even()
}

/// The angle of each point in turns, to within 1e-4. One with no angle, or out of range, gets a finite value.
#[inline(always)]
fn angle<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
    // The tangent of the angle from the diagonal of the first quadrant.
    let tangent = ((y.abs() - x.abs()) / (y.abs() + x.abs())).max_precise(-1.0);
    let square = tangent * tangent;
    let radians = square.mul_add(0.079_331, -0.288_679).mul_add(square, 0.995_354) * tangent;
    let from_upright = radians.mul_add(-TAU.recip(), 0.125);
    (0.25 - from_upright.copysign(x)).copysign(y)
}
