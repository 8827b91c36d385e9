//! Play, pause, stop and rewind. Only a source that is playing has a voice: a pause lets it fade out and keeps the
//! position, and a resume or a seek starts another that fades in.

use super::SourceView;
use super::queue::SourceType;
use super::schedule::clock_time;
use crate::abi::*;
use crate::model::value::Choice;
use crate::model::{Event, Result};
use ferral_engine::mixer::{Cue, Position, Progress, QueueNode, Sound};
use ferral_io::os::Mixing;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Initial,
    Playing,
    Paused,
    Stopped,
}

pub const STATES: Choice<State> = Choice(&[
    (AL_INITIAL, State::Initial),
    (AL_PLAYING, State::Playing),
    (AL_PAUSED, State::Paused),
    (AL_STOPPED, State::Stopped),
]);

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["AL_INITIAL", "AL_PLAYING", "AL_PAUSED", "AL_STOPPED"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// At a time of the device's clock; one in the past means now.
    Play(Duration),
    Pause,
    Stop,
    Rewind,
}

impl Command {
    pub const PLAY: Self = Self::Play(Duration::ZERO);

    pub fn play_at(nanoseconds: i64) -> Result<Self> {
        clock_time(nanoseconds).map(Self::Play)
    }
}

impl SourceView<'_> {
    /// Takes in what the mixer has played since the source was last seen.
    #[inline(always)]
    pub(in crate::model) fn catch_up(&mut self) {
        if self.source.state == State::Playing {
            self.follow(self.shared.desk.progress(self.row()));
        }
    }

    /// Like `catch_up`; returns the time on the device's clock at which the source was at its position.
    pub(super) fn catch_up_with_clock(&mut self) -> Duration {
        let (desk, row) = (&self.shared.desk, self.row());
        let (progress, clock) = desk.status().with_clock(|| desk.progress(row));
        self.follow(progress);
        clock
    }

    #[inline(always)]
    fn follow(&mut self, progress: Option<Progress>) {
        let Some(progress) = progress else { return };
        if self.source.queue.kind == SourceType::Streaming {
            self.follow_queue(progress);
        }
        self.source.position =
            self.source.queue.file.as_mut().map_or(progress.position, |file| file.follow(progress.position));
        self.source.has_lapped |= progress.laps > 0;
        if progress.ended {
            self.halt(State::Stopped);
        }
    }

    #[inline(always)]
    fn follow_queue(&mut self, progress: Progress) {
        // A position that has gone back shows a lap whose count is yet to be published.
        let counted = progress.laps.wrapping_sub(self.source.laps).cast_signed();
        let laps = counted.max((progress.position.frame < self.source.position.frame).into()).cast_unsigned();
        self.source.laps = self.source.laps.wrapping_add(laps);
        if self.context.events.follow_sources() {
            self.post_completed_buffers(progress.position, laps as usize);
        }
    }

    #[inline(never)]
    fn post_completed_buffers(&mut self, now: Position, laps: usize) {
        let queue = &self.source.queue;
        let passed = laps.saturating_mul(queue.entries.len()).saturating_add(queue.passed(now.frame));
        let count = passed - queue.passed(self.source.position.frame);
        if count > 0 {
            self.context.events.post(&self.shared.bell, Event::BuffersCompleted { source: self.name, count });
        }
    }

    #[inline(always)]
    pub(super) fn state(&mut self) -> State {
        self.catch_up();
        self.source.state
    }

    /// The state alone, which games ask of every source every frame: the position is left as it was last seen.
    #[inline(always)]
    pub(super) fn polled_state(&mut self) -> State {
        #[cold]
        #[inline(never)]
        fn after_end(source: &mut SourceView) -> State {
            source.state()
        }
        match self.source.state {
            State::Playing if self.shared.desk.progress(self.row()).is_some_and(|progress| progress.ended) => {
                after_end(self)
            }
            state => state,
        }
    }

    /// Whether it is somewhere in its queue.
    #[inline]
    pub(super) fn is_active(&mut self) -> bool {
        matches!(self.state(), State::Playing | State::Paused)
    }

    pub(super) fn check_idle(&mut self) -> Result {
        if self.is_active() {
            return refuse!(AL_INVALID_OPERATION, "cannot change in the state {}", self.source.state);
        }
        Ok(())
    }

    pub(super) fn obey(&mut self, command: Command) {
        match (command, self.state()) {
            (Command::Play(_), _) if !self.shared.connected && self.context.stops_on_disconnect => {
                self.halt(State::Stopped)
            }
            (Command::Play(_), State::Paused) => {
                self.apply_draft();
                self.resume();
                self.enter(State::Playing);
            }
            (Command::Play(start), _) => self.restart(start),
            (Command::Pause, State::Playing) => {
                self.shared.desk.release(self.row());
                self.enter(State::Paused);
            }
            (Command::Pause, _) => {}
            (Command::Stop, State::Initial) | (Command::Rewind, _) => self.halt(State::Initial),
            (Command::Stop, _) => self.halt(State::Stopped),
        }
    }

    pub(in crate::model) fn stop_if_playing(&mut self) {
        if self.state() == State::Playing {
            self.halt(State::Stopped);
        }
    }

    fn enter(&mut self, state: State) {
        if std::mem::replace(&mut self.source.state, state) != state && !self.source.is_forgotten {
            self.context.events.post(&self.shared.bell, Event::StateChanged { source: self.name, state });
        }
    }

    #[inline(never)]
    pub(super) fn halt(&mut self, state: State) {
        self.release();
        self.source.seek = None;
        self.enter(state);
    }

    /// Ends the play. A callback is not asked for samples again once the call has returned.
    pub(super) fn release(&mut self) {
        if self.source.state == State::Playing {
            self.shared.desk.release(self.row());
        }
        self.source.queue.file.iter_mut().for_each(|file| file.end_play());
        if let Some(entry) = self.source.queue.entries.front_mut()
            && let Sound::StreamSource(feed) = &entry.link.sound
        {
            let feed = Arc::clone(feed);
            self.shared.chores.add(move || if Mixing::is_here() { feed.close_from_mixer() } else { feed.close() });
            entry.link = QueueNode::first(Sound::Empty, 0, None);
        }
    }

    /// Plays from the start of the queue, or from an offset that was set meanwhile and lies within it.
    fn restart(&mut self, start: Duration) {
        self.release();
        self.cancel_stop();
        let position = self.source.seek.take().and_then(|offset| self.locate(offset));
        self.start_feed();
        let span = self.source.queue.span();
        if span.is_empty() {
            return self.enter(State::Stopped);
        }
        let first = Position::at(span.start);
        (self.source.start, self.source.has_lapped) = (start, false);
        self.play_from(position.unwrap_or(first), position > Some(first));
    }

    fn start_feed(&mut self) {
        if let Some(entry) = self.source.queue.entries.front_mut()
            && let Some(feed) = self.shared.buffers.find(entry.buffer).and_then(|buffer| buffer.new_feed(self.name))
        {
            entry.link = QueueNode::first(Sound::StreamSource(feed), 0, None);
            self.shared.meters.pacing.ask_for_even_blocks();
        }
    }

    /// Gives a source that has stood still a voice again.
    pub(super) fn resume(&mut self) {
        if self.has_stale_feed() {
            self.release();
            self.start_feed();
            return self.cue(Position::default(), true);
        }
        self.cue(self.source.position, self.source.position.frame > 0 || self.source.has_lapped);
    }

    /// A sound that starts is heard with the properties that it was last given, even while updates are deferred.
    fn play_from(&mut self, position: Position, fade_in: bool) {
        self.apply_draft();
        self.cue(position, fade_in);
        self.enter(State::Playing);
    }

    /// Starts a voice at a position of a queue that has samples, unless the source's group is paused.
    pub(super) fn cue(&mut self, position: Position, fade_in: bool) {
        let (looping, queue) = (self.props().looping, &mut self.source.queue);
        let streamed = queue.file.as_mut().map(|file| file.cue(&self.shared.streamer, position, looping));
        if queue.is_short(position.frame) {
            self.shared.meters.pacing.ask_for_even_blocks();
        }
        if let (Some(format), Some(head), Some(entry)) =
            (queue.format, queue.entries.front(), queue.entry_at(position.frame))
        {
            let (head, link, position) = match streamed {
                Some((link, in_feed)) => (Arc::clone(&link), link, in_feed),
                None => (Arc::clone(&head.link), Arc::clone(&entry.link), position),
            };
            let cue = Cue { scene: self.source.scene, format, head, link, position, fade_in, start: self.source.start };
            if !self.source.is_held {
                self.shared.desk.play(self.row(), cue);
            }
        }
        (self.source.position, self.source.laps) = (position, 0);
    }
}
