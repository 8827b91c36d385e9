//! Sounds that are fired and forgotten. Each is a source that no call can name, and that holds neither its buffer nor
//! its slots, so nothing that a program does later is refused because of it.

use super::{Command, Source, SourceView, State, default_props};
use crate::abi::*;
use crate::model::names::index_of;
use crate::model::value::{AMOUNT, Kind, Vector};
use crate::model::{LockedContext, Result};
use ferral_engine::mixer::{AuxSend, Props, Row, Schedule, SlotId};

/// The sounds of one context that may still be playing.
#[derive(Default)]
pub struct OneShots {
    names: Vec<ALuint>,
    /// The length at which they are next looked through: twice what was left, so a call's share of that is constant.
    next_sweep: usize,
}

impl LockedContext<'_> {
    /// Plays `buffer` once with the properties of the source `like`, or for 0 the defaults.
    pub fn fire_and_forget(
        &mut self,
        buffer: ALuint,
        like: ALuint,
        position: Option<[f32; 3]>,
        factors: [f32; 2],
    ) -> Result {
        let (props, group) = self.props_like(like, position, factors)?;
        let sound = self.shared.buffers.get(buffer)?;
        sound.check_playable(buffer)?;
        if sound.is_exclusive() {
            return refuse!(AL_INVALID_OPERATION, "buffer {buffer} is a callback or a push stream, so needs a source");
        }
        let limit = self.shared.granted.sources;
        if self.context.forgotten.names.len() >= self.context.forgotten.next_sweep.min(limit) {
            self.sweep_forgotten();
        }
        self.sources.reserve(1, self.context.forgotten.names.len(), limit)?;
        let name = self.sources.insert(Source { is_forgotten: true, ..Source::new(self.context.scene) });
        self.context.forgotten.names.push(name);
        self.shared.desk.add_source(Row(index_of(name)), &props);
        let source = self.sources.get_mut(name)?;
        let mut source = SourceView { name, source, context: self.context, shared: self.shared };
        source.join(group)?;
        source.attach(buffer)?;
        source.source.queue.entries[0].buffer = 0;
        source.shared.buffers.let_go(buffer);
        source.obey(Command::PLAY);
        Ok(())
    }

    fn props_like(&mut self, like: ALuint, position: Option<[f32; 3]>, factors: [f32; 2]) -> Result<(Props, ALuint)> {
        let (mut props, mut group) = (Props { relative: position.is_none(), ..default_props() }, 0);
        if like != 0 {
            let source = self.source(like)?;
            props = Props { looping: false, schedule: Schedule::default(), ..*source.props() };
            (props.motion.gain, props.motion.pitch, group) = (source.gain(), source.pitch(), source.source.group);
        }
        if let Some(position) = position {
            props.motion.position =
                Vector.parse(&position).map_err(|error| error.about(format_args!("the position:")))?;
        }
        for (value, factor) in [&mut props.motion.gain, &mut props.motion.pitch].into_iter().zip(factors) {
            let factor = AMOUNT.parse(&[factor]).map_err(|error| error.about(format_args!("the gain or pitch:")))?;
            *value = (*value * factor).min(f32::MAX);
        }
        Ok((props, group))
    }

    /// What was fired into a slot that is being deleted must not reach the next slot in that place.
    pub(in crate::model) fn cut_forgotten_off(&mut self, deleted: SlotId) {
        for index in 0..self.context.forgotten.names.len() {
            let Some(mut source) = self.find_any_source(self.context.forgotten.names[index]) else { continue };
            source.change_now(|props| {
                props.sends.iter_mut().filter(|send| send.slot == Some(deleted)).for_each(|send| *send = AuxSend::NONE)
            });
        }
    }

    /// Frees the forgotten sounds that have ended.
    pub(in crate::model) fn sweep_forgotten(&mut self) {
        let mut names = std::mem::take(&mut self.context.forgotten.names);
        names.retain(|&name| {
            let is_playing = self.find_any_source(name).is_some_and(|mut source| source.state() == State::Playing);
            if !is_playing {
                self.delete_source(name);
            }
            is_playing
        });
        self.context.forgotten = OneShots { next_sweep: 2 * names.len(), names };
    }
}
