//! A signal's path to the output's buses. With an HRTF it reaches each ear's buses after that ear's own delay, the
//! interaural time difference (ITD). Runs on the mixer's thread.

use super::fader::Fader;
use ferral_dsp::kernels::{
    BLOCK, Block, Buses, Glide, HrtfBuses, InstructionSet, Itd, MAX_BUSES, MAX_ITD, Prefetch, mix,
};
use ferral_dsp::spatial::Panner;

/// The longest time between two ears, in seconds, with room for a large head.
const LONGEST_RENDERED_ITD: f32 = 0.00125;

/// The buses of the output. With an HRTF the ears' buses stay empty, since `EarMixers` sums those signals itself.
pub(crate) struct DryBuses {
    pub buses: Buses,
    /// Only with an HRTF.
    pub ears: Option<Box<EarMixers>>,
}

pub(crate) struct EarMixers {
    /// The buses of each ear: a run of `HrtfBuses::BUSES`, which a signal has all or none of.
    masks: [u64; 2],
    pub ear_buses: [HrtfBuses; 2],
    itd: Box<Itd>,
}

impl DryBuses {
    pub fn new(panner: &Panner, rate: u32) -> Self {
        let ears = panner.headphones().map(|headphones| {
            Box::new(EarMixers {
                masks: panner.ears(),
                ear_buses: headphones.ear_filters().each_ref().map(HrtfBuses::new),
                itd: Box::new(Itd::new((LONGEST_RENDERED_ITD * rate as f32) as usize)),
            })
        });
        Self { buses: Buses::new(panner.buses()), ears }
    }

    #[inline(always)]
    pub fn has_hrtf(&self) -> bool {
        self.ears.is_some()
    }

    #[inline(always)]
    pub fn prefetch(&self, frames: usize) {
        for block in self.buses.blocks.iter().take(2) {
            Prefetch::of(&block[..frames.min(BLOCK)]).fetch();
        }
        if let Some(EarMixers { ear_buses, itd, .. }) = self.ears.as_deref() {
            Prefetch::of(&**itd).fetch_ends();
            ear_buses.iter().for_each(HrtfBuses::prefetch);
        }
    }
}

#[inline(always)]
fn of_ear<T>(all: &mut [T], mask: u64) -> &mut [T; HrtfBuses::BUSES] {
    all[mask.trailing_zeros() as usize..].first_chunk_mut().expect("an ear has a whole run of buses")
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct DryPath {
    pub fader: Fader<MAX_BUSES>,
    /// Whether `past` is up to date. It is not kept up while the path is silent.
    knows_past: bool,
    /// The latest samples of the signal, for the ear that hears it late.
    past: [f32; MAX_ITD],
}

impl DryPath {
    pub const SILENT: Self = Self { fader: Fader::SILENT, knows_past: false, past: [0.0; MAX_ITD] };

    /// Asks for its gains, and for as much of its past as an ITD takes at 48 kHz.
    #[inline(always)]
    pub fn prefetch_with_past(&self) {
        Prefetch::of(&self.fader).fetch();
        Prefetch::of(&self.past[..80]).fetch();
    }

    pub fn reset(&mut self) {
        self.fader.cut();
        self.knows_past = false;
    }

    /// Jumps to the target gains with no ramp, for a signal that starts from silence.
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
    pub fn add<S: InstructionSet>(&mut self, simd: S, signal: &Block, dry: &mut DryBuses, glide: Glide) {
        let Fader { now, target } = &mut self.fader;
        let mut undelayed = now.mask;
        if let Some(EarMixers { masks, ear_buses, itd }) =
            dry.ears.as_deref_mut().filter(|ears| undelayed & ears.masks[0] != 0)
        {
            if !self.knows_past {
                // The far ear would otherwise start with a step, when its fade is already under way.
                self.past.fill(signal[0]);
            }
            itd.load(signal, glide.frames, &mut self.past);
            for (ear, (hrtf_buses, &mask)) in ear_buses.iter_mut().zip(&*masks).enumerate() {
                let from = now.delays[ear];
                glide.advance(&mut now.delays[ear], target.delays[ear]);
                if from == 0.0 && now.delays[ear] == 0.0 {
                    hrtf_buses.signal().copy_from(signal, glide.frames);
                } else {
                    itd.read(simd, from, now.delays[ear], glide.vectors(simd), hrtf_buses.signal());
                }
                hrtf_buses.add(simd, of_ear(&mut now.values, mask), of_ear(&mut target.values, mask), glide);
                undelayed &= !mask;
            }
        }
        mix(simd, signal, &mut dry.buses.blocks, undelayed, self.fader.gains(), glide);
        dry.buses.live |= undelayed;
        self.fader.finish_block(glide);
        self.knows_past = dry.ears.as_ref().is_some_and(|ears| self.fader.mask() & ears.masks[0] != 0);
    }
}
