//! Buffers: sounds that the contexts of a device share.

mod feed;
mod file;
mod mapping;
mod properties;
mod push;
mod upload;

pub use file::FileOrigin;
pub use properties::{MOST_FUMA_ORDER, ORDERINGS, SCALINGS, is_defined};
pub use upload::{Storage, Upload};

use super::callback::addresses;
use super::names::Names;
use super::{LockedContext, Result};
use crate::abi::*;
use feed::SampleCallback;
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Clip, Format};
use ferral_engine::mixer::{Sound, StreamSource};
use ferral_io::files::SoundFile;
use mapping::Mapping;
use push::Pushed;
use std::ops::Range;
use std::sync::Arc;

const MOST_BUFFERS: usize = 1 << 22;

/// A clip of the program's own memory. Dropping this is the fence after which the program may free that.
struct Lent(Arc<Clip>);

impl Drop for Lent {
    fn drop(&mut self) {
        self.0.memory().inspect(|memory| memory.revoke());
    }
}

#[derive(Default)]
enum Content {
    #[default]
    Unfilled,
    Owned(Arc<Clip>),
    Lent(Lent),
    Callback(Format, SampleCallback),
    /// Decoded while it plays.
    File(Arc<SoundFile>),
    Pushed(Pushed),
}

pub struct Buffer {
    content: Content,
    /// The places in queues, and the effect slots, that hold it.
    users: usize,
    loop_points: Range<u32>,
    /// How later uploads are read.
    unpack_alignment: u32,
    unpack_order: u8,
    pack_alignment: u32,
    ordering: AmbisonicOrdering,
    scaling: AmbisonicScaling,
    /// The ways in which it may be mapped.
    access: ALenum,
    mapping: Option<Mapping>,
}

impl Buffer {
    const fn new() -> Self {
        Self {
            content: Content::Unfilled,
            users: 0,
            loop_points: 0..0,
            unpack_alignment: 0,
            unpack_order: 1,
            pack_alignment: 0,
            ordering: AmbisonicOrdering::FuMa,
            scaling: AmbisonicScaling::FuMa,
            access: 0,
            mapping: None,
        }
    }

    pub fn clip(&self) -> Option<&Arc<Clip>> {
        match &self.content {
            Content::Owned(clip) | Content::Lent(Lent(clip)) => Some(clip),
            Content::Unfilled | Content::Callback(..) | Content::File(_) | Content::Pushed(_) => None,
        }
    }

    /// The file that it streams.
    pub fn file(&self) -> Option<&Arc<SoundFile>> {
        if let Content::File(file) = &self.content { Some(file) } else { None }
    }

    /// `None` if it was never filled. B-format has the layout and scaling that the buffer has now.
    pub fn format(&self) -> Option<Format> {
        let format = match &self.content {
            Content::Callback(format, _) => *format,
            Content::File(file) => file.info().format(),
            Content::Pushed(pushed) => *pushed.stream.format(),
            _ => *self.clip()?.format(),
        };
        Some(Format { channels: self.laid_out(format.channels), ..format })
    }

    #[inline(always)]
    fn laid_out(&self, channels: Channels) -> Channels {
        if let Channels::Ambisonic(field) = channels { self.field_of(field.order, field.periphonic) } else { channels }
    }

    /// Apart, or the usual formats too would be put together a byte at a time, which stalls the next read of them.
    #[cold]
    #[inline(never)]
    fn field_of(&self, order: u8, periphonic: bool) -> Channels {
        Channels::Ambisonic(Ambisonics { order, periphonic, ordering: self.ordering, scaling: self.scaling })
    }

    fn frames(&self) -> usize {
        self.file().map_or_else(|| self.clip().map_or(0, |clip| clip.frames()), |file| file.info().frames as usize)
    }

    fn size(&self) -> u64 {
        self.format().map_or(0, |format| format.byte_at(self.frames() as u64))
    }

    /// What a queue's link plays. One that is made in play has a new feed for each play instead.
    pub fn sound(&self) -> Sound {
        self.clip().map_or(Sound::Empty, |clip| Sound::Clip(Arc::clone(clip)))
    }

    /// Whether only one source at a time can have it.
    pub fn is_exclusive(&self) -> bool {
        matches!(self.content, Content::Callback(..) | Content::Pushed(_))
    }

    /// Whether it holds no samples, but gives them to a source as it plays.
    pub fn is_made_in_play(&self) -> bool {
        self.is_exclusive() || self.file().is_some()
    }

    pub fn new_feed(&mut self, source: ALuint) -> Option<Arc<StreamSource>> {
        match &mut self.content {
            Content::Callback(format, callback) => Some(Arc::new(feed::feed(*format, callback.clone()))),
            Content::Pushed(pushed) => Some(Arc::new(pushed.start(source))),
            _ => None,
        }
    }

    pub fn loop_points(&self) -> Range<i64> {
        self.loop_points.start.into()..self.loop_points.end.into()
    }

    /// Refuses a buffer that cannot be given to one more source or slot.
    pub fn check_playable(&self, name: ALuint) -> Result {
        if self.mapping.as_ref().is_some_and(|mapping| !mapping.is_persistent()) {
            return refuse!(AL_INVALID_OPERATION, "buffer {name} is mapped");
        }
        if self.is_exclusive() && self.users > 0 {
            return refuse!(
                AL_INVALID_OPERATION,
                "buffer {name} is a callback or a push stream that another source has"
            );
        }
        Ok(())
    }

    fn check_unused(&self, name: ALuint) -> Result {
        if self.users > 0 { refuse!(AL_INVALID_OPERATION, "buffer {name} is in use") } else { Ok(()) }
    }
}

impl Names<Buffer> {
    /// Keeps a buffer, unless it is 0, from being deleted or refilled until it is let go as often.
    pub fn hold(&mut self, name: ALuint) {
        self.find(name).into_iter().for_each(|buffer| buffer.users += 1);
    }

    pub fn let_go(&mut self, name: ALuint) {
        self.find(name).into_iter().for_each(|buffer| buffer.users -= 1);
    }
}

impl LockedContext<'_> {
    pub fn generate_buffers(&mut self, count: usize, each: impl FnMut(ALuint)) -> Result {
        self.shared.buffers.generate(count, MOST_BUFFERS, Buffer::new, each)
    }

    pub fn delete_buffers(&mut self, names: &[ALuint]) -> Result {
        let buffers = &mut self.shared.buffers;
        for &name in names.iter().filter(|name| **name != 0) {
            buffers.get(name)?.check_unused(name)?;
        }
        let contents = names.iter().filter_map(|name| Some(buffers.remove(*name)?.content));
        let deleted: Vec<_> = contents.filter(|content| !matches!(content, Content::Unfilled)).collect();
        self.shared.chores.discard(deleted);
        self.sweep_forgotten();
        self.shared.tidy();
        Ok(())
    }

    /// Buffer 0 is a valid name, which stands for no sound.
    pub fn is_buffer(&mut self, name: ALuint) -> bool {
        name == 0 || self.shared.buffers.find(name).is_some()
    }

    /// An address that the program gave with a buffer's callback.
    pub fn buffer_pointer(&self, name: ALuint, property: ALenum) -> Result<usize> {
        let (function, user) = addresses(match &self.shared.buffers.get(name)?.content {
            Content::Callback(_, callback) => Some(callback),
            _ => None,
        });
        match property {
            AL_BUFFER_CALLBACK_FUNCTION_SOFT => Ok(function),
            AL_BUFFER_CALLBACK_USER_PARAM_SOFT => Ok(user),
            _ => refuse!(AL_INVALID_ENUM, "buffer {name} has no pointer {property:#06x}"),
        }
    }
}
