//! The stored state of an effect slot.

use crate::mixer::{SceneId, SlotId, SlotProps};
use crate::objects::ids::{BufferId, EffectSlotId};
use crate::{Id, Pool, Result};
use ferral_dsp::effects::{self, Effect, EffectSettings};

/// The effect slots of all the contexts.
pub(crate) type SlotRecords = Pool<EffectSlotId, SlotRecord>;

pub(crate) struct SlotRecord {
    /// The context that owns it.
    pub scene: SceneId,
    pub props: SlotProps,
    pub settings: EffectSettings,
    /// A number that the client gave with `settings`.
    pub tag: u32,
    /// The impulse response of a convolution.
    pub buffer: Option<BufferId>,
    /// A processor that the mixer has not been given yet, because changes are deferred. The null effect has none.
    pub unpublished: Option<Option<Box<dyn Effect>>>,
    /// The sends and the other slots that play into it.
    pub users: usize,
    /// A private slot is the client's own. It is hidden from the program, and its users are not counted.
    pub is_private: bool,
}

impl SlotRecord {
    pub fn new(scene: SceneId) -> Self {
        let settings = EffectSettings::new(&effects::NULL);
        Self {
            scene,
            props: SlotProps::default(),
            settings,
            tag: 0,
            buffer: None,
            unpublished: None,
            users: 0,
            is_private: false,
        }
    }
}

impl EffectSlotId {
    /// Its place in the mixer.
    pub(crate) fn place(self) -> SlotId {
        SlotId(self.index() as u16)
    }

    pub(crate) fn at(place: SlotId) -> Self {
        Self(u32::from(place.0) + 1)
    }
}

impl SlotRecords {
    /// One of a context's own slots.
    #[inline]
    pub(crate) fn own(&self, scene: SceneId, id: EffectSlotId) -> Result<&SlotRecord> {
        self.get(id).and_then(|slot| if slot.scene == scene && !slot.is_private { Ok(slot) } else { Err(id.unknown()) })
    }

    /// The place in the mixer of one of a context's own slots, or of none.
    #[inline]
    pub(crate) fn destination(&self, scene: SceneId, id: Option<EffectSlotId>) -> Result<Option<SlotId>> {
        id.map(|id| self.own(scene, id).map(|_| id.place())).transpose()
    }

    /// Counts a send or a slot as playing into `to`, and no longer into `from`.
    #[inline]
    pub(crate) fn reroute(&mut self, from: Option<SlotId>, to: Option<SlotId>) {
        if from == to {
            return;
        }
        if let Some(slot) = to.and_then(|place| self.find(EffectSlotId::at(place))).filter(|slot| !slot.is_private) {
            slot.users += 1;
        }
        if let Some(slot) = from.and_then(|place| self.find(EffectSlotId::at(place))).filter(|slot| !slot.is_private) {
            slot.users -= 1;
        }
    }
}
