//! A change of a slot that needs a new processor. Building one can take many milliseconds, so it is done outside the
//! lock, and the slot stays as it is until the processor is there.

use crate::Result;
use crate::objects::ids::{BufferId, ContextId, EffectSlotId};
use ferral_dsp::effects::{Effect, EffectKind, EffectSettings, Setup};
use ferral_dsp::pcm::{Clip, Format};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) enum SlotChange {
    /// Settings of another type of effect, with the client's tag.
    Effect(EffectSettings, u32),
    Buffer(Option<BufferId>),
    /// The output has another rate. This is heard even while changes are deferred.
    Rate,
}

/// All that a processor depends on.
#[derive(Clone)]
pub(crate) struct ProcessorSpec {
    pub kind: &'static EffectKind,
    pub rate: u32,
    pub reverb_gain: f32,
    pub response: Option<(Arc<Clip>, Format)>,
}

impl PartialEq for ProcessorSpec {
    fn eq(&self, other: &Self) -> bool {
        let response = |spec: &Self| spec.response.as_ref().map(|(clip, format)| (Arc::as_ptr(clip), *format));
        self.kind == other.kind
            && self.rate == other.rate
            && self.reverb_gain == other.reverb_gain
            && response(self) == response(other)
    }
}

pub struct EffectOrder {
    pub(crate) context: ContextId,
    pub(crate) slot: EffectSlotId,
    pub(crate) change: SlotChange,
    pub(crate) spec: ProcessorSpec,
}

pub struct BuiltEffect {
    pub(crate) order: EffectOrder,
    pub(crate) processor: Option<Box<dyn Effect>>,
}

impl EffectOrder {
    pub(crate) fn build(self) -> Result<BuiltEffect> {
        let ProcessorSpec { kind, rate, reverb_gain, response } = &self.spec;
        let response = response.as_ref().map(|(clip, format)| (&**clip, *format));
        response.map_or(Ok(()), |(clip, format)| check_room_for_response(clip, format, *rate))?;
        let processor = (kind.build)(&Setup { rate: *rate, reverb_gain: *reverb_gain, response });
        Ok(BuiltEffect { order: self, processor })
    }
}

/// A long response takes up to gigabytes, part of them in the FFT's library, which aborts if it cannot have them. So
/// that much is asked for, and given back, before the work starts.
fn check_room_for_response(clip: &Clip, format: Format, rate: u32) -> Result {
    const BYTES_PER_SAMPLE: u64 = 32;
    let frames = clip.frames() as u64;
    let samples = frames.max(frames * u64::from(rate) / u64::from(format.rate)) * format.channels.count().min(8) as u64;
    let bytes = (samples + 2 * u64::from(rate)) * BYTES_PER_SAMPLE;
    // An allocation that is never used may be optimised away.
    Ok(std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX))?)
}
