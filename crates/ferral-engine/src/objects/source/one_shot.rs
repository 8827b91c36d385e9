//! Sounds that are fired and forgotten. Each is a source that no call can name, and that holds neither its buffer nor
//! its slots, so nothing that a program does later is refused because of it.

use super::record::{SourceRecord, SourceState};
use super::transport::Transport;
use super::view::SourceView;
use crate::Result;
use crate::mixer::{AuxSend, Props, SlotId};
use crate::objects::context::ContextView;
use crate::objects::ids::{BufferId, GroupId, SourceId};
use crate::property::{AMOUNT, FINITE, Rule};
use std::time::Duration;

/// How a sound is played once.
#[derive(Clone, Copy)]
pub struct OneShot {
    /// The source whose properties it has, or `None` for the defaults.
    pub like: Option<SourceId>,
    /// In place of that source's. With neither, it is at the listener.
    pub position: Option<[f32; 3]>,
    /// Factors on that source's gain and pitch.
    pub gain: f32,
    pub pitch: f32,
}

impl ContextView<'_> {
    pub fn fire_and_forget(&mut self, buffer: BufferId, shot: OneShot) -> Result {
        self.fire_and_forget_at(buffer, shot, Duration::ZERO)
    }

    /// At a time of the device's clock, exact to the frame. One in the past means now.
    pub fn fire_and_forget_at(&mut self, buffer: BufferId, shot: OneShot, time: Duration) -> Result {
        let (props, group) = self.props_of(shot)?;
        let sound = self.shared.buffers.get(buffer)?;
        sound.check_playable()?;
        if sound.is_exclusive() {
            return refuse!(InvalidState, "{buffer} is a callback or a push stream, so needs a source");
        }
        let limit = self.shared.config.sources;
        let is_full = self.context.one_shots.sources.len() >= limit;
        self.credit_one_shot_sweep(if is_full { usize::MAX } else { 1 });
        self.sources.reserve(1, self.context.one_shots.sources.len(), limit)?;

        let id = self.sources.insert(SourceRecord { is_one_shot: true, ..SourceRecord::new(self.context.scene) });
        self.context.one_shots.sources.push(id);
        self.shared.mixer.add_source(id.row(), &props);
        let source = self.sources.get_mut(id)?;
        let mut source = SourceView { id, source, context: self.context, shared: self.shared };
        source.set_group(group)?;
        source.set_buffer(Some(buffer))?;
        source.shared.buffers.let_go(source.source.queue.entries[0].buffer.take());
        source.obey(Transport::Play(time));
        Ok(())
    }

    fn props_of(&mut self, shot: OneShot) -> Result<(Props, Option<GroupId>)> {
        let mut props = Props { relative: shot.position.is_none(), ..self.default_props() };
        let mut group = None;
        if let Some(like) = shot.like {
            let source = self.source(like)?;
            props = Props { looping: false, stop_time: None, ..*source.props() };
            props.motion.gain = source.gain();
            props.motion.pitch = source.pitch();
            group = source.group();
        }
        if let Some(position) = shot.position {
            let position = FINITE.check(position).map_err(|error| error.about(format_args!("the position:")))?;
            props.motion.position = position.into();
        }
        let factors = AMOUNT.check([shot.gain, shot.pitch]);
        let [gain, pitch] = factors.map_err(|error| error.about(format_args!("the gain or pitch:")))?;
        props.motion.gain = (props.motion.gain * gain).min(f32::MAX);
        props.motion.pitch = (props.motion.pitch * pitch).min(f32::MAX);
        Ok((props, group))
    }

    pub(crate) fn end_sends_of_one_shots(&mut self, deleted: SlotId) {
        for index in 0..self.context.one_shots.sources.len() {
            let Some(mut source) = self.find_any_source(self.context.one_shots.sources[index]) else { continue };
            source.change_now(|props| {
                props.sends.iter_mut().filter(|send| send.slot == Some(deleted)).for_each(|send| *send = AuxSend::NONE)
            });
        }
    }

    /// Counts `work` that is as costly as looking at so many one-shots. When enough has been done, those that have
    /// ended are freed.
    pub(crate) fn credit_one_shot_sweep(&mut self, work: usize) {
        let left = &mut self.context.one_shots.work_until_sweep;
        *left = left.saturating_sub(work);
        if *left > 0 {
            return;
        }
        let mut ids = std::mem::take(&mut self.context.one_shots.sources);
        ids.retain(|&id| {
            let is_playing = self.find_any_source(id).is_some_and(|mut source| source.state() == SourceState::Playing);
            if !is_playing {
                self.delete_source(id);
            }
            is_playing
        });
        self.context.one_shots.work_until_sweep = ids.len();
        self.context.one_shots.sources = ids;
        self.prune_deferred_sources();
    }
}
