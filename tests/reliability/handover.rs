//! The mixer at its own interface, where a test can keep it from the handle and give it an effect that panics.

use crate::watch::{self, Watch};
use ferral_dsp::effects::{Effect, EffectSettings, KINDS, MAX_RETURNS, NULL, Setup};
use ferral_dsp::kernels::{BLOCK, Block};
use ferral_dsp::pcm::{Channels, Clip, Encoding, Format, SampleType};
use ferral_dsp::spatial::{FIELD_CHANNELS, Hrtf, Layout, Place};
use ferral_engine::mixer::*;
use ferral_io::os::Mixing;
use ringbuf::traits::Split;
use std::sync::Arc;
use std::time::Duration;

const RATE: u32 = 48000;
const FORMAT: Format = Format { channels: Channels::Mono, encoding: Encoding::F32, block_frames: 1, rate: RATE };

fn output(layout: Layout) -> OutputConfig {
    OutputConfig::new(RATE, layout)
}

fn open() -> (MixerHandle, Mixer) {
    let (mut handle, mixer) = MixerHandle::new(output(Layout::Channels(Channels::Stereo)));
    handle.add_scene(SceneId(0));
    (handle, mixer)
}

fn steady(frames: usize) -> NodeSound {
    NodeSound::Clip(Arc::new(Clip::new(FORMAT, frames, Some(bytemuck::cast_slice(&vec![0.1f32; frames]))).unwrap()))
}

fn play(handle: &mut MixerHandle, row: u32, front: &Arc<QueueNode>, slot: Option<u16>) {
    let mut props = Props::default();
    props.sends[0].slot = slot.map(SlotId);
    // Some rows need a band-limiting filter, which the mixer makes itself.
    props.motion.pitch = 1.0 + (row / 2 % 8) as f32;
    handle.add_source(Row(row), &props);
    let (front, node, position) = (Arc::clone(front), Arc::clone(front), Position::default());
    let cue = Cue { scene: SceneId(0), format: FORMAT, front, node, position, fade_in: false, start: Duration::ZERO };
    handle.play(Row(row), cue);
}

fn sync(mixer: &mut Mixer, handle: &mut MixerHandle) {
    let _mixing = Mixing::enter();
    mixer.sync(handle);
}

fn miss(mixer: &mut Mixer) {
    let _mixing = Mixing::enter();
    mixer.miss();
}

/// The last sample of a block.
fn render(mixer: &mut Mixer) -> f32 {
    let _mixing = Mixing::enter();
    let mut samples = [0.0f32; 2 * BLOCK];
    mixer.render(bytemuck::cast_slice_mut(&mut samples), SampleType::F32);
    samples[2 * BLOCK - 1]
}

struct Hum;

impl Producer for Hum {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        out.fill(0x3D);
        out.len() / size_of::<f32>()
    }

    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        self.produce(out)
    }
}

/// Each round outgrows some table, and replaces an effect, the output, the tap and the front of a queue. `hand_over`
/// takes the changes to the mixer.
fn change_everything(hand_over: impl Fn(usize, &mut MixerHandle, &mut Mixer)) {
    let (_watch, (mut handle, mut mixer)) = (Watch::begin(), open());
    let impulse = Clip::new(FORMAT, 9, Some(&[0x3C; 36])).unwrap();
    let mut queue = vec![QueueNode::first(steady(9 * BLOCK), 0, None)];
    play(&mut handle, 0, &queue[0], None);
    for round in 0..3 * KINDS.len() {
        handle.add_scene(SceneId(round as u32 + 1));
        handle.listener_mut(SceneId(0)).voice_budget = (round % 3 != 0).then_some(round as u32);
        let layouts = [
            Layout::Headphones(Hrtf::built_in()),
            Layout::Channels(Channels::Uhj(2)),
            Layout::Channels(Channels::Stereo),
        ];
        handle.set_output(OutputConfig { limiter: round % 2 == 0, ..output(layouts[round / 2 % 3].clone()) });
        handle.set_tap((round % 4 != 0).then(|| ringbuf::HeapRb::new(999).split().0));
        handle.reset_slot(SlotId(round as u16));
        for slot in [round / 2, round].map(|slot| SlotId(slot as u16)) {
            let kind = KINDS[round % KINDS.len()];
            handle.load(
                slot,
                &EffectSettings::new(kind),
                (kind.build)(&Setup { rate: RATE, reverb_gain: 1.0, response: Some((&impulse, FORMAT)) }),
            );
            handle.slot_mut(slot).target = slot.0.checked_sub(5).map(SlotId);
        }
        for row in round..7 * round {
            let sound = if row % 9 == 0 {
                NodeSound::StreamSource(StreamSource::new(Box::new(Hum), FORMAT).into())
            } else {
                steady(99 * row)
            };
            play(&mut handle, row as u32 + 1, &QueueNode::first(sound, 0, None), Some((row % (round + 1)) as u16));
        }
        queue.push(queue[queue.len() - 1].append(steady(3 * BLOCK), None));
        if handle.progress(Row(0)).is_some_and(|progress| progress.position.frame >= queue[0].end()) {
            queue.remove(0);
            handle.set_front(Row(0), Arc::clone(&queue[0]));
        }
        hand_over(round, &mut handle, &mut mixer);
        drop(handle.tidy());
    }
    assert!(queue[0].start() > 0 && handle.status().voices().0 > 9);
}

#[test]
fn the_mixer_neither_allocates_nor_frees() {
    change_everything(|_, handle, mixer| (0..3).for_each(|_| _ = (sync(mixer, handle), render(mixer))));
}

#[test]
fn nor_does_it_when_it_never_gets_the_handle() {
    change_everything(|_, handle, mixer| (0..3).for_each(|_| _ = (miss(mixer), render(mixer), handle.relay())));
}

#[test]
fn nor_does_it_when_mailbox_and_handle_both_hold_changes() {
    change_everything(|round, handle, mixer| {
        if round % 3 == 2 {
            sync(mixer, handle);
        } else if round % 6 != 1 {
            miss(mixer);
        }
        (0..3).for_each(|_| _ = render(mixer));
        handle.relay();
    });
}

#[test]
fn a_filter_may_raise_each_band_by_10_db() {
    // A steady level lies far below the corner of the low shelf, where the gain is squared, and the alternating one
    // far above that of the high shelf.
    let level = |filter: Filter, alternates: bool| {
        let (mut handle, mut mixer) = open();
        let samples: Vec<f32> = (0..9 * BLOCK).map(|at| if alternates && at % 2 == 0 { -0.01 } else { 0.01 }).collect();
        let clip = Clip::new(FORMAT, samples.len(), Some(bytemuck::cast_slice(&samples))).unwrap();
        play(&mut handle, 0, &QueueNode::first(NodeSound::Clip(clip.into()), 0, None), None);
        handle.props_mut(Row(0)).direct = filter;
        sync(&mut mixer, &mut handle);
        [(); 8].map(|()| render(&mut mixer))[7]
    };
    for (gain, expected) in [(2.0, 4.0), (Filter::MAX_BAND_GAIN, 10.0), (100.0, 10.0)] {
        let bass = level(Filter { gain_lf: gain, ..Filter::NONE }, false) / level(Filter::NONE, false);
        let treble = level(Filter { gain_hf: gain, ..Filter::NONE }, true) / level(Filter::NONE, true);
        assert!((bass / expected - 1.0).abs() < 0.01 && (treble / expected - 1.0).abs() < 0.01, "{bass} {treble}");
    }
}

/// Passes its input on, and does what it should not after four blocks.
struct Faulty(usize, fn());

impl Effect for Faulty {
    fn update(&mut self, _: &EffectSettings) {}

    fn inputs(&self) -> usize {
        1
    }

    fn places(&self) -> &[Place] {
        &[Place::Inside]
    }

    fn process(&mut self, input: &[Block; FIELD_CHANNELS], output: &mut [Block; MAX_RETURNS], _: usize) {
        (output[0], self.0) = (input[0].clone(), self.0 + 1);
        if self.0 > 4 {
            self.1();
        }
    }

    fn longest_gap(&self) -> usize {
        0
    }
}

/// The level of two sources with a slot each: at first, once the second's effect has done `fault`, and with a new one.
fn levels_around(fault: fn()) -> [f32; 3] {
    let (mut handle, mut mixer) = open();
    let load = |handle: &mut MixerHandle, slot, fault| {
        handle.load(SlotId(slot), &EffectSettings::new(&NULL), Some(Box::new(Faulty(0, fault))))
    };
    for (slot, fault) in [(0, (|| ()) as fn()), (1, fault)] {
        handle.reset_slot(SlotId(slot));
        load(&mut handle, slot, fault);
        play(&mut handle, slot.into(), &QueueNode::first(steady(99 * BLOCK), 0, None), Some(slot));
    }
    [0, 1, 2].map(|turn| {
        if turn == 2 {
            load(&mut handle, 1, || ());
        }
        sync(&mut mixer, &mut handle);
        [(); 4].map(|()| render(&mut mixer))[3]
    })
}

#[test]
fn a_panic_in_one_effect_silences_that_slot_alone() {
    let _watch = Watch::begin();
    let [before, after, renewed] = levels_around(|| panic!("a faulty effect"));
    assert!(watch::take_fault().is_some());
    // Two dry sounds and two returns, all alike, and then one return fewer.
    assert!(before > 0.2 && (after / before - 0.75).abs() < 1e-3, "{before} {after}");
    assert!((renewed / before - 1.0).abs() < 1e-3, "{before} {renewed}");
}

#[test]
fn an_allocation_in_the_mixer_is_seen() {
    let _watch = Watch::begin();
    levels_around(|| drop(std::hint::black_box(Box::new(1))));
    assert!(watch::take_fault().is_some_and(|fault| fault.starts_with("the mixer took")));
}
