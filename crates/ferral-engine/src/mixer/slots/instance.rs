//! An effect, with the gains that pan its output. It is built on a calling thread, then is the mixer's.

use super::return_filter::ReturnFilter;
use crate::mixer::dry_path::DryPath;
use crate::mixer::fader::Fader;
use crate::mixer::handover::intrusive_stack::{IntrusiveStack, Stackable};
use crate::mixer::voices::route::SILENCE;
use crate::mixer::{SlotId, SlotProps};
use ferral_dsp::effects::{Effect, MAX_RETURNS};
use ferral_dsp::kernels::{Block, Buses, Glide, InstructionSet, peak};
use ferral_dsp::spatial::{FIELD_CHANNELS, Panner};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// -110 dB: a tail below this has died.
const DEAD: f32 = 3e-6;

/// An effect writes up to `MAX_RETURNS` signals, its *returns*, and says where each is to be heard.
pub(crate) struct EffectInstance {
    pub(crate) effect: Box<dyn Effect>,
    pub(super) filter: Box<ReturnFilter>,
    /// The path from each return to the output.
    pub(super) dry_paths: Box<[DryPath; MAX_RETURNS]>,
    /// The paths into the slot's present target, and into its previous one while those fade out.
    pub(super) chain_paths: [ChainPath; 2],
    /// The frames until the gains reach their targets.
    pub(super) ramp_left: u32,
    /// If it took over in the middle of a sound, its input fades in. An effect with a delay would otherwise replay the
    /// sudden start after any fade of its returns had ended.
    input_gain: f32,
    /// The frames until `input_gain` is 1.
    input_ramp_left: u32,
    /// The frames for which it may still sound without more input. At 0 it sleeps.
    pub(super) awake_frames: usize,
    /// It has panicked, or returned a sample that is not finite.
    pub(super) is_broken: bool,
    below: IntrusiveStack<Self>,
}

/// The gains from an effect's returns into another slot.
#[derive(Clone)]
pub(super) struct ChainPath {
    pub target: SlotId,
    pub sends: [Fader<FIELD_CHANNELS>; MAX_RETURNS],
}

impl ChainPath {
    const UNUSED: Self = Self { target: SlotId(0), sends: [Fader::SILENT; _] };
}

impl Stackable for EffectInstance {
    fn below(&mut self) -> &mut IntrusiveStack<Self> {
        &mut self.below
    }
}

impl EffectInstance {
    pub fn new(effect: Box<dyn Effect>) -> Box<Self> {
        Box::new(Self {
            effect,
            filter: Box::new(ReturnFilter::FLAT),
            dry_paths: Box::new([DryPath::SILENT; _]),
            chain_paths: [ChainPath::UNUSED; 2],
            ramp_left: 0,
            input_gain: 1.0,
            input_ramp_left: 0,
            awake_frames: 0,
            is_broken: false,
            below: IntrusiveStack::default(),
        })
    }

    /// Runs the effect's own code, so that a panic there silences this slot alone.
    #[inline(always)]
    pub(super) fn contain(&mut self, work: impl FnOnce(&mut dyn Effect)) {
        if !self.is_broken && catch_unwind(AssertUnwindSafe(|| work(&mut *self.effect))).is_err() {
            self.break_down("has failed");
        }
    }

    /// Logging may allocate and block, which is borne here because this is a fault in Ferral, and comes only once.
    #[cold]
    #[inline(never)]
    fn break_down(&mut self, fault: &str) {
        self.is_broken = true;
        log::error!("an effect {fault}, and its slot is silent until it is given another");
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.awake_frames == 0
    }

    /// Aims the returns at the output or at the slot's target. They `snap` there if nothing is sounding.
    pub(super) fn route(&mut self, props: &SlotProps, panner: &Panner, ramp_frames: u32, snap: bool) {
        if let Some(target) = props.target
            && target != self.chain_paths[0].target
        {
            self.chain_paths.swap(0, 1);
            if self.chain_paths[0].target != target {
                self.chain_paths[0] = ChainPath { target, ..ChainPath::UNUSED };
            }
        }
        if snap {
            self.chain_paths[1].sends.iter_mut().for_each(Fader::cut);
        }
        self.fade_out(ramp_frames);
        let places = if props.gain > SILENCE && !self.is_broken { self.effect.places() } else { &[] };
        for (index, (dry, send)) in self.dry_paths.iter_mut().zip(&mut self.chain_paths[0].sends).enumerate() {
            match places.get(index) {
                Some(place) if props.target.is_some() => place.encode(props.gain, &mut send.target),
                Some(place) => panner.place(place, props.gain, &mut dry.fader.target),
                None => {}
            }
            dry.fader.retarget();
            send.retarget();
            if snap {
                dry.snap();
                send.snap();
            }
        }
    }

    pub(super) fn fade_out(&mut self, ramp_frames: u32) {
        self.ramp_left = ramp_frames;
        for dry in self.dry_paths.iter_mut() {
            dry.fader.fade_out();
        }
        for chain in &mut self.chain_paths {
            chain.sends.iter_mut().for_each(Fader::fade_out);
        }
    }

    pub(super) fn fade_input_in(&mut self, ramp_frames: u32) {
        self.input_gain = 0.0;
        self.input_ramp_left = ramp_frames;
    }

    #[cold]
    #[inline(never)]
    fn process_faded(&mut self, input: &[Block; FIELD_CHANNELS], returns: &mut [Block; MAX_RETURNS], frames: usize) {
        let start = self.input_gain;
        let glide = Glide::take(&mut self.input_ramp_left, frames);
        let mut faded = [Block::SILENT; FIELD_CHANNELS];
        for (faded, input) in faded.iter_mut().zip(input) {
            for frame in 0..frames {
                faded[frame] = input[frame] * (start + (1.0 - start) * glide.slope * frame as f32);
            }
        }
        glide.advance(&mut self.input_gain, 1.0);
        self.contain(|effect| effect.process(&faded, returns, frames));
    }

    /// Fills `returns`, unless it is asleep or broken. Returns whether it did.
    #[inline(always)]
    pub(super) fn process<S: InstructionSet>(
        &mut self,
        simd: S,
        input: &Buses,
        returns: &mut [Block; MAX_RETURNS],
        frames: usize,
    ) -> bool {
        if input.live == 0 && self.is_asleep() {
            return false;
        }
        let field = input.blocks.first_chunk().expect("a slot's input is a sound field");
        if self.input_ramp_left == 0 {
            self.contain(|effect| effect.process(field, returns, frames));
        } else {
            self.process_faded(field, returns, frames);
        }
        let returned = &mut returns[..if self.is_broken { 0 } else { self.effect.places().len() }];
        // A NaN or an infinity stays in an effect's state, so it is enough to check a block's last frame.
        if returned.iter().any(|block| !block[frames - 1].is_finite()) {
            self.break_down("has returned a sample that is not finite");
        }
        if self.is_broken {
            *returns = [Block::SILENT; _];
            self.awake_frames = 0;
            return false;
        }
        let mut is_sounding = input.live != 0;
        for block in returned {
            is_sounding = is_sounding || peak(simd, &block[..frames]) > DEAD;
        }
        self.awake_frames =
            if is_sounding { self.effect.longest_gap() + frames } else { self.awake_frames.saturating_sub(frames) };
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ferral_dsp::effects::EffectSettings;
    use ferral_dsp::spatial::Place;
    use ferral_dsp::{dispatch, kernels};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    struct InfiniteEffect;

    impl Effect for InfiniteEffect {
        fn update(&mut self, _: &EffectSettings) {}

        fn inputs(&self) -> usize {
            1
        }

        fn places(&self) -> &[Place] {
            &[Place::Inside]
        }

        fn process(&mut self, _: &[Block; FIELD_CHANNELS], output: &mut [Block; MAX_RETURNS], frames: usize) {
            output[0][..frames].fill(f32::INFINITY);
        }

        fn longest_gap(&self) -> usize {
            0
        }
    }

    /// Counts the lines that tell of such an effect.
    struct LineCount(AtomicUsize);

    impl log::Log for LineCount {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            self.0.fetch_add(record.args().to_string().contains("a sample that is not finite").into(), Relaxed);
        }

        fn flush(&self) {}
    }

    #[test]
    fn an_effect_that_is_not_finite_is_silenced_and_logged_once() {
        static LINES: LineCount = LineCount(AtomicUsize::new(0));
        log::set_logger(&LINES).unwrap();
        log::set_max_level(log::LevelFilter::Error);
        let mut instance = EffectInstance::new(Box::new(InfiniteEffect));
        let input = Buses { live: 1, ..Buses::new(FIELD_CHANNELS) };
        let mut returns = [Block::SILENT; MAX_RETURNS];
        for _ in 0..3 {
            assert!(!dispatch!(kernels::level(), simd => instance.process(simd, &input, &mut returns, 64)));
            assert_eq!(returns[0][..64], [0.0; 64]);
        }
        assert_eq!(LINES.0.load(Relaxed), 1);
    }
}
