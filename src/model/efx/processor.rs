//! How a slot gets its processor. Building one can take many milliseconds, so it is a chore: the calling thread does
//! it after letting go of the mutex, and hands it in before its call returns.

use super::slot::SlotView;
use crate::model::LockedContext;
use ferral_dsp::effects::{Effect, Setup};

/// Where the processor for a slot's type of effect, its buffer and the device's rate is.
pub enum Processor {
    OnDesk,
    /// Being built, under this number. A later order makes it void.
    Ordered(u64),
    /// Waiting for deferred updates.
    Built(Option<Box<dyn Effect>>),
}

impl SlotView<'_> {
    /// An `urgent` one is heard even while updates are deferred.
    pub(super) fn order_processor(&mut self, urgent: bool) {
        self.shared.efx.orders += 1;
        let (context, name, order) = (self.context.handle, self.name, self.shared.efx.orders);
        let void = std::mem::replace(&mut self.slot_mut().processor, Processor::Ordered(order));
        let (kind, buffer, rate) = (self.slot().settings.kind, self.slot().buffer, self.shared.desk.output().rate);
        let response = self.shared.buffers.find(buffer).and_then(|buffer| buffer.clip().cloned().zip(buffer.format()));
        self.shared.chores.add(move || {
            drop(void);
            let response = response.as_ref().map(|(clip, format)| (&**clip, *format));
            let mut built = Processor::Built((kind.build)(&Setup { rate, response }));
            // Another thread may have deleted the slot or its context meanwhile. Then `built` is dropped here.
            _ = context
                .with(|current| current.effectslot(name).map(|mut slot| slot.hand_in(order, &mut built, urgent)));
        });
    }

    fn hand_in(&mut self, order: u64, built: &mut Processor, urgent: bool) {
        let processor = &mut self.slot_mut().processor;
        if matches!(processor, Processor::Ordered(wanted) if *wanted == order) {
            std::mem::swap(processor, built);
            if urgent {
                self.publish_effect();
            }
        }
    }

    /// Gives the desk the slot's settings, unless the processor for them is still being built.
    pub(super) fn publish_effect(&mut self) {
        let (id, slot) = (self.id(), self.slot_mut());
        let settings = slot.settings;
        match &mut slot.processor {
            Processor::Ordered(_) => {}
            Processor::Built(effect) => {
                let effect = effect.take();
                slot.processor = Processor::OnDesk;
                self.shared.desk.load(id, &settings, effect);
                self.shared.tidy();
            }
            Processor::OnDesk => {
                if *self.shared.desk.settings(id) != settings {
                    self.shared.desk.tune(id, &settings);
                }
            }
        }
    }
}

impl LockedContext<'_> {
    /// The device has a new rate.
    pub(in crate::model) fn rebuild_processors(&mut self) {
        self.each_slot(|slot| slot.order_processor(true));
    }
}
