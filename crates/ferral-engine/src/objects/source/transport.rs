//! Play, pause, stop and rewind. Only a source that is playing has a voice: a pause lets it fade out and keeps the
//! position, and a resume or a seek starts another that fades in.

use super::file::{PreparedStarts, StartOrder, WaitingStart};
use super::queue::SourceType;
use super::record::SourceState;
use super::view::SourceView;
use crate::mixer::{Cue, NodeSound, Position, Progress, QueueNode};
use crate::objects::context::ContextView;
use crate::objects::events::Event;
use crate::objects::ids::{ContextId, SourceId};
use crate::objects::state::Shared;
use crate::objects::tasks::{Order, Task};
use crate::streaming::ReadAhead;
use crate::{ErrorKind, Result};
use ferral_dsp::NoTraps;
use std::sync::Arc;
use std::time::Duration;

/// The most sources whose positions are read as of one render. Reading so many takes well under the time between two.
const MOST_READ_TOGETHER: usize = 4096;

/// What a source can be told to do.
#[derive(Clone, Copy, Debug)]
pub enum Transport {
    /// At a time of the device's clock; one in the past means now.
    Play(Duration),
    Pause,
    Stop,
    Rewind,
}

impl Transport {
    pub const PLAY: Self = Self::Play(Duration::ZERO);
}

/// Following the mixer.
impl SourceView<'_> {
    /// Takes in what the mixer has played since the source was last seen.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self) {
        if self.source.state == SourceState::Playing {
            self.follow(self.shared.mixer.progress(self.id.row()));
        }
    }

    #[inline(always)]
    pub(super) fn follow(&mut self, progress: Option<Progress>) {
        let Some(progress) = progress else { return };
        if self.source.queue.kind == SourceType::Streaming {
            self.follow_queue(progress);
        }
        self.source.position =
            self.source.queue.file.as_mut().map_or(progress.position, |file| file.follow(progress.position));
        // The voice of a streamed file counts on through its laps.
        self.source.has_lapped |= progress.laps > 0 || progress.position.frame > self.source.position.frame;
        if progress.ended {
            self.halt(SourceState::Stopped);
        }
    }

    #[inline(always)]
    fn follow_queue(&mut self, progress: Progress) {
        // A position that has gone back shows a lap whose count is yet to be published.
        let counted = progress.laps.wrapping_sub(self.source.laps).cast_signed();
        let laps = counted.max((progress.position.frame < self.source.position.frame).into()).cast_unsigned();
        self.source.laps = self.source.laps.wrapping_add(laps);
        if self.context.events.follows_sources() {
            self.post_completed_buffers(progress.position, laps as usize);
        }
    }

    #[inline(never)]
    fn post_completed_buffers(&mut self, now: Position, laps: usize) {
        let queue = &self.source.queue;
        let passed = laps.saturating_mul(queue.entries.len()).saturating_add(queue.passed(now.frame));
        let count = passed - queue.passed(self.source.position.frame);
        if count > 0 {
            self.context.events.post(&*self.shared.host, Event::BuffersCompleted { source: self.id, count });
        }
    }

    #[inline(always)]
    pub(crate) fn state(&mut self) -> SourceState {
        self.catch_up();
        self.source.state
    }

    /// The state alone, which games ask of every source every frame: the position is left as it was last seen.
    #[inline(always)]
    pub fn poll_state(&mut self) -> SourceState {
        #[cold]
        #[inline(never)]
        fn after_end(source: &mut SourceView) -> SourceState {
            source.state()
        }
        let has_ended = || self.shared.mixer.progress(self.id.row()).is_some_and(|progress| progress.ended);
        if self.source.state == SourceState::Playing && has_ended() { after_end(self) } else { self.source.state }
    }

    /// Whether it is somewhere in its queue.
    #[inline]
    pub(super) fn is_active(&mut self) -> bool {
        matches!(self.state(), SourceState::Playing | SourceState::Paused)
    }

    pub(super) fn check_idle(&mut self) -> Result {
        if self.is_active() {
            return refuse!(InvalidState, "cannot change in the state {:?}", self.source.state);
        }
        Ok(())
    }
}

/// Changing state.
impl SourceView<'_> {
    pub fn obey(&mut self, command: Transport) {
        match (command, self.state()) {
            (Transport::Play(_), _) if !self.shared.is_connected && self.context.stops_on_disconnect => {
                self.halt(SourceState::Stopped)
            }
            (Transport::Play(_), SourceState::Paused) => {
                self.apply_deferred_props();
                self.resume();
                self.enter(SourceState::Playing);
            }
            (Transport::Play(start), _) => self.restart(start),
            (Transport::Pause, SourceState::Playing) => {
                self.take_voice();
                self.enter(SourceState::Paused);
            }
            (Transport::Pause, _) => {}
            (Transport::Stop, SourceState::Initial) | (Transport::Rewind, _) => self.halt(SourceState::Initial),
            (Transport::Stop, _) => self.halt(SourceState::Stopped),
        }
    }

    pub(crate) fn stop_if_playing(&mut self) {
        if self.state() == SourceState::Playing {
            self.halt(SourceState::Stopped);
        }
    }

    pub(crate) fn stop_if_active(&mut self) {
        if self.is_active() {
            self.halt(SourceState::Stopped);
        }
    }

    fn enter(&mut self, state: SourceState) {
        if std::mem::replace(&mut self.source.state, state) == state || self.source.is_one_shot {
            return;
        }
        let events = &mut self.context.events;
        if state != SourceState::Playing {
            events.playing.remove(&self.id);
        } else if events.follows_sources() {
            events.playing.insert(self.id);
        }
        events.post(&*self.shared.host, Event::StateChanged { source: self.id, state });
    }

    #[inline(never)]
    pub(super) fn halt(&mut self, state: SourceState) {
        self.end_play();
        self.source.seek = None;
        self.enter(state);
    }

    /// Lets its voice fade out, or keeps it from getting the one that it waits for.
    pub(crate) fn take_voice(&mut self) {
        self.source.ticket = 0;
        self.shared.mixer.release(self.id.row());
    }

    /// Lets go of its voice and closes its file or stream. A callback is not asked again once the call has returned.
    pub(super) fn end_play(&mut self) {
        if self.source.state == SourceState::Playing {
            self.take_voice();
        }
        if let Some(file) = &mut self.source.queue.file {
            file.end_play();
            self.context.file_players.remove(&self.id);
        }
        if let Some(entry) = self.source.queue.entries.front_mut()
            && let NodeSound::StreamSource(stream) = &entry.node.sound
        {
            self.shared.tasks.add(Task::CloseStream(Arc::clone(stream)));
            entry.node = QueueNode::first(NodeSound::Empty, 0, None);
        }
    }

    /// Plays from the start of the queue, or from an offset that was set meanwhile and lies within it.
    fn restart(&mut self, start: Duration) {
        self.end_play();
        self.cancel_stop();
        self.carry_schedule_to(self.shared.now());
        let position = self.source.seek.take().and_then(|(unit, amount)| self.locate(unit, amount));
        self.start_stream();
        let span = self.source.queue.span();
        if span.is_empty() {
            return self.enter(SourceState::Stopped);
        }
        let first = Position::at(span.start);
        self.source.start = start;
        self.source.has_lapped = false;
        // A sound that starts is heard with the properties that it was last given, even while changes are deferred.
        self.apply_deferred_props();
        self.cue(position.unwrap_or(first), position > Some(first));
        self.enter(SourceState::Playing);
    }

    /// Starts reading from a callback or a push stream, if that is the source's buffer.
    fn start_stream(&mut self) {
        if let Some(entry) = self.source.queue.entries.front_mut()
            && let Some(buffer) = entry.buffer.and_then(|id| self.shared.buffers.find(id))
            && let Some(stream) = buffer.start_stream(self.id)
        {
            entry.node = QueueNode::first(NodeSound::StreamSource(Arc::new(stream)), 0, None);
            self.shared.host.ask_for_even_blocks();
        }
    }

    /// Gives a source that has stood still a voice again.
    pub(crate) fn resume(&mut self) {
        if self.has_stale_stream() {
            self.end_play();
            self.start_stream();
            return self.cue(Position::default(), true);
        }
        self.cue(self.source.position, self.source.position.frame > 0 || self.source.has_lapped);
    }
}

/// Getting a voice.
impl SourceView<'_> {
    /// Puts the source at a position of a queue that has samples, and starts a voice there unless its group is paused.
    pub(super) fn cue(&mut self, position: Position, fade_in: bool) {
        self.source.position = position;
        self.source.laps = 0;
        let queue = &self.source.queue;
        if queue.is_short(position.frame) {
            self.shared.host.ask_for_even_blocks();
        }
        let needs_file = queue.file.as_ref().is_some_and(|file| file.ready_at(position).is_none());
        if needs_file || self.shared.tasks.starts().is_some() {
            self.wait_for_voice(fade_in, needs_file);
        } else {
            self.give_voice(fade_in);
        }
    }

    fn give_voice(&mut self, fade_in: bool) {
        self.source.ticket = 0;
        let queue = &self.source.queue;
        let position = self.source.position;
        let (Some(format), Some(front), Some(entry), false) =
            (queue.format, queue.entries.front(), queue.entry_at(position.frame), self.source.is_held)
        else {
            return;
        };
        let (front, node, position) = match queue.file.as_ref().and_then(|file| file.ready_at(position)) {
            Some((node, in_stream)) => (Arc::clone(&node), node, in_stream),
            None => (Arc::clone(&front.node), Arc::clone(&entry.node), position),
        };
        let cue = Cue { scene: self.source.scene, format, front, node, position, fade_in, start: self.source.start };
        self.shared.mixer.play(self.id.row(), cue);
        self.shared.collect_garbage();
        self.hand_ramps_over();
        if let Some(level) = &mut self.context.level {
            level.note_play(self.id, self.shared);
        }
    }

    #[cold]
    fn wait_for_voice(&mut self, fade_in: bool, needs_file: bool) {
        self.take_voice();
        self.shared.last_ticket += 1;
        self.source.ticket = self.shared.last_ticket;
        let position = self.source.position;
        let looping = self.looping();
        let read_ahead = self.read_ahead();
        let file = self.source.queue.file.as_mut().filter(|_| needs_file).map(|file| {
            file.end_play();
            file.request(position, looping, read_ahead)
        });
        let start = WaitingStart { source: self.id, ticket: self.source.ticket, position, fade_in, file };
        self.shared.start_order(self.context.id).starts.push(start);
    }

    /// How fast the output takes the source's file, at the highest pitch that the source has or is ramping to.
    fn read_ahead(&self) -> ReadAhead {
        let _mode = NoTraps::enter();
        let pitch = self.highest_pitch();
        let file_rate = self.source.queue.file.as_ref().map_or(0, |file| file.rate());
        ReadAhead::new(f64::from(file_rate) * pitch, self.shared.mixer.output().rate, self.shared.host.buffer_frames())
    }

    /// Has more of a streamed file decoded ahead, if the source's pitch now needs that.
    #[inline(always)]
    pub(crate) fn tell_file_of_speed(&self) {
        #[inline(never)]
        fn tell(source: &SourceView) {
            if source.source.queue.file.as_ref().is_some_and(|file| file.set_read_ahead(source.read_ahead())) {
                source.shared.host.files_need_decoding();
            }
        }
        if self.source.streams_file {
            tell(self);
        }
    }
}

impl Shared {
    /// The order that every later start of the call under way joins.
    fn start_order(&mut self, context: ContextId) -> &mut StartOrder {
        if self.tasks.starts().is_none() {
            let order = StartOrder { context, streamer: self.streamer.clone(), starts: Vec::new() };
            self.tasks.add(Task::Prepare(Order::Starts(order)));
        }
        self.tasks.starts().expect("it was just added")
    }
}

impl ContextView<'_> {
    /// Gives all the sources the command on one frame, or none of them.
    #[inline]
    pub fn command_sources(
        &mut self,
        ids: impl ExactSizeIterator<Item = SourceId> + Clone,
        command: Transport,
    ) -> Result {
        self.check_sources(ids.clone())?;
        match command {
            Transport::Play(_) if ids.len() > 1 => self.start_together(ids.clone()),
            Transport::Pause if ids.len() > 1 => _ = self.take_voices_together(ids.clone()),
            _ => {}
        }
        for id in ids {
            self.source(id)?.obey(command);
        }
        Ok(())
    }

    /// If any of the sources that are about to play may have to wait for a file, makes all of them wait.
    pub(crate) fn start_together(&mut self, mut ids: impl Iterator<Item = SourceId>) {
        if ids.any(|id| self.sources.find(id).is_some_and(|source| source.streams_file)) {
            self.shared.start_order(self.context.id);
        }
    }

    /// Takes the voices of sources that are about to pause, all at their places after one and the same render. The
    /// mixer may finish another at any moment, and layers of music would then resume a block apart. Returns the time
    /// at which they stand.
    pub(crate) fn take_voices_together(&mut self, ids: impl Iterator<Item = SourceId>) -> Duration {
        let ids: Vec<SourceId> = ids.collect();
        let status = Arc::clone(self.shared.mixer.status());
        let mut time = status.clock();
        for ids in ids.chunks(MOST_READ_TOGETHER) {
            (_, time) = status.with_clock(|| {
                for id in ids {
                    if let Some(mut source) = self.find_any_source(*id) {
                        source.catch_up();
                    }
                }
            });
        }
        for id in ids {
            if let Some(mut source) = self.find_any_source(id)
                && source.source.state == SourceState::Playing
            {
                source.take_voice();
            }
        }
        time
    }

    /// Gives the sources that still wait for them their voices. One whose file has failed stops.
    pub(crate) fn install_starts(&mut self, prepared: &mut PreparedStarts) -> Result {
        let mut outcome = Ok(());
        for start in &mut prepared.starts {
            let source = self.find_any_source(start.source);
            let Some(mut source) = source.filter(|source| source.source.ticket == start.ticket) else { continue };
            let looping = source.looping();
            match (start.file.take(), &mut source.source.queue.file) {
                (Some(Ok(play)), Some(file)) => {
                    file.begin_play(play);
                    // Another thread may have changed these while the file was being opened.
                    file.set_looping(looping);
                    source.tell_file_of_speed();
                    source.context.file_players.insert(source.id);
                    source.shared.host.files_need_decoding();
                }
                (Some(Err(error)), _) => {
                    log::error!("a streamed file cannot start: {error}");
                    source.halt(SourceState::Stopped);
                    if error.kind() == ErrorKind::OutOfMemory {
                        outcome = Err(error);
                    }
                    continue;
                }
                _ => {}
            }
            source.give_voice(start.fade_in);
        }
        outcome
    }
}
