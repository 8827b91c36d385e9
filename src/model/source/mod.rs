//! Sources. Their properties are stored on the desk, in the row that their name gives; the rest is here.

mod draft;
mod file;
mod forgotten;
mod group;
mod offset;
mod properties;
mod push;
mod queue;
mod schedule;
mod sends;
mod transport;

pub use forgotten::OneShots;
pub use group::Group;
pub use transport::{Command, STATES, State};

use super::buffer::Buffer;
use super::context::Context;
use super::device::Shared;
use super::error::check_memory;
use super::names::{index_of, unknown};
use super::{LockedContext, Result};
use crate::abi::*;
use draft::DeferredProps;
use ferral_dsp::kernels::Resampler;
use ferral_engine::mixer::{Position, Props, Row, SceneId};
use ferral_io::settings;
use offset::Offset;
use queue::Queue;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// At most what a row takes beside its place in the tables, and what a stereo voice takes.
const ROW_BYTES: usize = 96;
const VOICE_BYTES: usize = 8 << 10;
/// At most what a channel of a callback, a push stream or a streamed file takes while it plays.
const FEED_BYTES: usize = 1 << 20;
/// So many are read well within the time between two renders.
const MOST_HELD_TOGETHER: usize = 4096;

/// In this order, so that what every call reads lies together.
#[repr(C)]
pub struct Source {
    /// Whose it is.
    scene: SceneId,
    /// As last seen: a source that is playing may have ended since.
    state: State,
    /// Its group is paused, so it has no voice even while it is playing.
    is_held: bool,
    /// It has had a stop or a ramp scheduled. Until then, calls need not look for one.
    is_scheduled: bool,
    /// It was fired and forgotten, and the program does not know of it.
    is_forgotten: bool,
    /// It has gone round its loop, so even the first frame is in the middle of its sound.
    has_lapped: bool,
    queue: Queue,
    /// Where a source that is playing or paused was last seen.
    position: Position,
    /// Those of its voice that have been seen.
    laps: u32,
    /// The time on the device's clock before which it is not heard.
    start: Duration,
    /// Where the next play starts.
    seek: Option<Offset>,
    draft: DeferredProps,
    /// Its group, or 0.
    group: ALuint,
}

impl Source {
    fn new(scene: SceneId) -> Self {
        Self {
            scene,
            state: State::Initial,
            position: Position::default(),
            laps: 0,
            start: Duration::ZERO,
            seek: None,
            queue: Queue::default(),
            draft: DeferredProps::default(),
            group: 0,
            is_held: false,
            is_scheduled: false,
            is_forgotten: false,
            has_lapped: false,
        }
    }
}

/// A source, with all that a call on it can reach.
pub struct SourceView<'a> {
    name: ALuint,
    source: &'a mut Source,
    context: &'a mut Context,
    shared: &'a mut Shared,
}

impl SourceView<'_> {
    #[inline(always)]
    fn row(&self) -> Row {
        Row(index_of(self.name))
    }

    /// At most what starting it takes.
    fn play_bytes(&self) -> usize {
        let queue = &self.source.queue;
        let buffer = queue
            .entries
            .front()
            .filter(|entry| entry.buffer != 0)
            .and_then(|entry| self.shared.buffers.get(entry.buffer).ok());
        let fed = queue.format.filter(|_| buffer.is_some_and(Buffer::is_made_in_play));
        VOICE_BYTES + fed.map_or(0, |format| format.channels.count() * FEED_BYTES)
    }

    /// Lets go of all that the source holds, before it is deleted.
    fn clear(&mut self) {
        self.release();
        self.let_go_of_slots(0);
        self.forget_draft();
        self.source.queue.clear(&mut self.shared.buffers);
        self.context.source_count -= usize::from(!self.source.is_forgotten);
    }
}

impl fmt::Display for SourceView<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "source {}", self.name)
    }
}

pub fn default_resampler() -> Resampler {
    settings::settings().resampler.and_then(|index| Resampler::from_index(index.into())).unwrap_or(Resampler::DEFAULT)
}

fn default_props() -> Props {
    Props { resampler: default_resampler(), ..Props::default() }
}

impl LockedContext<'_> {
    #[inline(always)]
    fn find_source(&mut self, name: ALuint) -> Option<SourceView<'_>> {
        self.find_any_source(name).filter(|view| !view.source.is_forgotten)
    }

    /// Even one that the program has forgotten.
    #[inline(always)]
    fn find_any_source(&mut self, name: ALuint) -> Option<SourceView<'_>> {
        let source = self.sources.find(name).filter(|source| source.scene == self.context.scene)?;
        Some(SourceView { name, source, context: self.context, shared: self.shared })
    }

    #[inline(always)]
    pub fn source(&mut self, name: ALuint) -> Result<SourceView<'_>> {
        self.find_source(name).ok_or_else(|| unknown("source", name))
    }

    pub fn is_source(&mut self, name: ALuint) -> bool {
        self.find_source(name).is_some()
    }

    #[inline]
    fn check_sources(&mut self, names: &[ALuint]) -> Result {
        names.iter().try_for_each(|name| self.source(*name).map(drop))
    }

    /// Does `work` on each of the sources if all the names are good, and else on none.
    #[inline]
    fn all_or_none(&mut self, names: &[ALuint], mut work: impl FnMut(&mut Self, ALuint)) -> Result {
        self.check_sources(names)?;
        names.iter().for_each(|name| work(self, *name));
        Ok(())
    }

    pub(super) fn each_source(&mut self, mut work: impl FnMut(&mut SourceView)) {
        for (name, source) in self.sources.iter_mut() {
            if source.scene == self.context.scene {
                work(&mut SourceView { name, source, context: self.context, shared: self.shared });
            }
        }
    }

    pub fn generate_sources(&mut self, count: usize, mut each: impl FnMut(ALuint)) -> Result {
        self.sources.reserve(count, self.context.source_count, self.shared.granted.sources)?;
        self.shared.desk.reserve_sources(self.sources.count() + count)?;
        check_memory(count, ROW_BYTES)?;
        let props = default_props();
        for _ in 0..count {
            let name = self.sources.insert(Source::new(self.context.scene));
            self.shared.desk.add_source(Row(index_of(name)), &props);
            self.context.source_count += 1;
            each(name);
        }
        Ok(())
    }

    pub fn delete_sources(&mut self, names: &[ALuint]) -> Result {
        self.all_or_none(names, Self::delete_source)?;
        self.shared.tidy();
        Ok(())
    }

    /// A list may hold a name twice.
    fn delete_source(&mut self, name: ALuint) {
        if let Some(mut source) = self.find_any_source(name) {
            source.clear();
            self.sources.remove(name);
        }
    }

    pub(super) fn delete_all_sources(&mut self) {
        let mut names = Vec::new();
        self.each_source(|source| names.push(source.name));
        names.into_iter().for_each(|name| self.delete_source(name));
    }

    /// Gives all the sources the command on one frame.
    pub fn command_sources(&mut self, names: &[ALuint], command: Command) -> Result {
        self.check_sources(names)?;
        match command {
            Command::Play(_) => {
                let each = names.iter().filter_map(|name| Some(self.find_source(*name)?.play_bytes()));
                check_memory(1, each.fold(0, usize::saturating_add))?;
            }
            Command::Pause if names.len() > 1 => self.hold_together(names),
            _ => {}
        }
        names.iter().for_each(|name| self.find_source(*name).into_iter().for_each(|mut source| source.obey(command)));
        Ok(())
    }

    /// Takes the voices of sources that are about to pause, all at their places after one and the same render. The
    /// mixer may finish another at any moment, and layers of music would then resume a block apart.
    fn hold_together(&mut self, names: &[ALuint]) {
        let status = Arc::clone(self.shared.desk.status());
        for names in names.chunks(MOST_HELD_TOGETHER) {
            status.with_clock(|| {
                names.iter().for_each(|name| _ = self.find_any_source(*name).map(|mut source| source.catch_up()))
            });
        }
        for name in names {
            if let Some(source) = self.find_any_source(*name).filter(|source| source.source.state == State::Playing) {
                source.shared.desk.release(source.row());
            }
        }
    }
}
