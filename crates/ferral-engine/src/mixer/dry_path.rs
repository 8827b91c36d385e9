//! A signal's path to the output's buses. With an HRTF it reaches each ear's buses after that ear's own delay, the
//! interaural time difference (ITD). Runs on the mixer's thread.

use super::fader::Fader;
use fearless_simd::Simd;
use ferral_dsp::kernels::{Block, Buses, Glide, Itd, MAX_BUSES, MAX_ITD, Matrix, mix};

/// The longest time between two ears, in seconds, with room for a large head.
const LONGEST_ITD: f32 = 0.00125;

/// The buses of the output.
pub(crate) struct DryBuses {
    pub buses: Buses,
    /// Only with an HRTF.
    ears: Option<EarMixers>,
}

pub(crate) struct EarMixers {
    /// The buses of each ear: a run of `Matrix::BUSES`, which a signal has all or none of.
    masks: [u64; 2],
    matrices: [Box<Matrix>; 2],
    itd: Box<Itd>,
}

impl DryBuses {
    pub fn new(buses: usize, masks: [u64; 2], rate: u32) -> Self {
        let itd = || Box::new(Itd::new((LONGEST_ITD * rate as f32) as usize));
        let ears = (masks != [0; 2]).then(|| EarMixers { masks, matrices: [Matrix::new(), Matrix::new()], itd: itd() });
        Self { buses: Buses::new(buses), ears }
    }

    #[inline(always)]
    pub fn has_hrtf(&self) -> bool {
        self.ears.is_some()
    }

    /// Completes the buses, once every signal of a block has been added.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, frames: usize) {
        let Some(ears) = &mut self.ears else { return };
        for (matrix, mask) in ears.matrices.iter_mut().zip(ears.masks) {
            matrix.finish(simd, of_ear(&mut self.buses.blocks, mask), frames);
        }
    }
}

#[inline(always)]
fn of_ear<T>(all: &mut [T], mask: u64) -> &mut [T; Matrix::BUSES] {
    all[mask.trailing_zeros() as usize..].first_chunk_mut().expect("an ear has a matrix's buses")
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct DryPath {
    pub fader: Fader<MAX_BUSES>,
    /// False after a silence, in which the signal is not followed.
    knows_past: bool,
    /// The latest samples of the signal, for the ear that hears it late.
    past: [f32; MAX_ITD],
}

impl DryPath {
    pub const SILENT: Self = Self { fader: Fader::SILENT, knows_past: false, past: [0.0; MAX_ITD] };

    pub fn reset(&mut self) {
        self.fader.cut();
        self.knows_past = false;
    }

    /// Arrives at once, for a signal that starts from silence.
    pub fn snap(&mut self) {
        self.fader.snap();
        self.past.fill(0.0);
        self.knows_past = true;
    }

    pub fn rescale(&mut self, gains: f32, signal: f32) {
        self.fader.scale(gains);
        self.past.iter_mut().for_each(|sample| *sample *= signal);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, signal: &Block, dry: &mut DryBuses, glide: Glide) {
        let Fader { now, target } = &mut self.fader;
        let mut undelayed = now.mask;
        if let Some(EarMixers { masks, matrices, itd }) =
            dry.ears.as_mut().filter(|ears| undelayed & ears.masks[0] != 0)
        {
            if !self.knows_past {
                // The far ear would otherwise start with a step, when its fade is already under way.
                self.past.fill(signal[0]);
            }
            itd.load(signal, glide.frames, &mut self.past);
            for (ear, (matrix, &mask)) in matrices.iter_mut().zip(&*masks).enumerate() {
                let from = now.delays[ear];
                glide.advance(&mut now.delays[ear], target.delays[ear]);
                if from == 0.0 && now.delays[ear] == 0.0 {
                    matrix.signal().copy_from(signal, glide.frames);
                } else {
                    itd.read(simd, from, now.delays[ear], glide.vectors(), matrix.signal());
                }
                matrix.add(simd, of_ear(&mut now.values, mask), of_ear(&mut target.values, mask), glide);
                undelayed &= !mask;
            }
        }
        mix(simd, signal, &mut dry.buses.blocks, undelayed, self.fader.gains(), glide);
        self.fader.finish_block(&mut dry.buses, glide);
        self.knows_past = dry.ears.as_ref().is_some_and(|ears| self.fader.mask() & ears.masks[0] != 0);
    }
}
