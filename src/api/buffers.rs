//! Filling a buffer, from OpenAL's formats and flags.

use super::enums::FILE_MODES;
use super::formats::layout_of;
use super::handles::ContextHandle;
use super::state::LockedContext;
use crate::abi::*;
use ferral::device::FileOrigin;
use ferral_dsp::pcm::{Channels, Encoding};
use ferral_engine::{BufferId, MapAccess, Result, Storage, Upload};

/// The access that some flags stand for. With an unknown bit it is none, which every call refuses.
pub fn map_access(flags: ALbitfieldSOFT) -> MapAccess {
    let has = |bit: ALenum| flags & bit as ALbitfieldSOFT != 0;
    if has(!(AL_MAP_READ_BIT_SOFT | AL_MAP_WRITE_BIT_SOFT | AL_MAP_PERSISTENT_BIT_SOFT)) {
        return MapAccess::default();
    }
    MapAccess {
        read: has(AL_MAP_READ_BIT_SOFT),
        write: has(AL_MAP_WRITE_BIT_SOFT),
        persistent: has(AL_MAP_PERSISTENT_BIT_SOFT),
    }
}

/// A copy of `data`, or `bytes` of silence, with the flags of `alBufferStorageSOFT`.
#[inline(always)]
pub fn copied_storage(bytes: usize, data: Option<&[u8]>, flags: ALbitfieldSOFT) -> Storage<'_> {
    const PRESERVE: ALbitfieldSOFT = AL_PRESERVE_DATA_BIT_SOFT as ALbitfieldSOFT;
    if flags == 0 {
        return Storage::Copy { bytes, data };
    }
    Storage::Mappable { bytes, data, access: map_access(flags & !PRESERVE), preserves: flags & PRESERVE != 0 }
}

fn known_layout(format: ALenum) -> Result<(Channels, Encoding)> {
    layout_of(format).map_or_else(|| refuse!(Unsupported, "there is no format {format:#06x}"), Ok)
}

impl ContextHandle {
    #[inline(always)]
    pub fn fill_buffer(self, name: ALuint, format: ALenum, rate: ALsizei, storage: Storage) -> Result {
        let (Some((channels, encoding)), 1..) = (layout_of(format), rate) else {
            return self.fill_from_other(name, format, rate, storage);
        };
        let bytes = match &storage {
            Storage::Copy { bytes, .. } | Storage::Mappable { bytes, .. } => *bytes,
            _ => 0,
        };
        let upload = Upload { channels, encoding, rate: rate as u32, storage };
        self.fill_within_xram(
            name,
            bytes,
            #[inline(always)]
            || self.lock().fill_buffer(self.id(), BufferId(name), upload),
        )
    }

    /// An upload that is not of samples at a rate: an Ogg file, or a mistake.
    #[cold]
    fn fill_from_other(self, name: ALuint, format: ALenum, rate: ALsizei, storage: Storage) -> Result {
        if let (AL_FORMAT_VORBIS_EXT, Storage::Copy { data: Some(bytes), .. }) = (format, storage) {
            return self.fill_from_file(name, FileOrigin::Bytes(bytes), AL_LOAD_FERRAL);
        }
        self.with(|context| context.engine.buffer(BufferId(name)).map(drop))?;
        if rate < 1 {
            return refuse!(InvalidValue, "the sample rate {rate} is below 1");
        }
        known_layout(format).map(drop)
    }

    pub fn fill_from_file(self, name: ALuint, origin: FileOrigin, mode: ALenum) -> Result {
        self.with(|context| context.engine.buffer(BufferId(name))?.check_fillable())?;
        let mode = FILE_MODES.known("mode", mode)?;
        self.fill_within_xram(name, 0, || self.lock().fill_buffer_from_file(self.id(), BufferId(name), origin, mode))
    }

    pub fn write_buffer(self, name: ALuint, format: ALenum, offset: usize, data: &[u8]) -> Result {
        let plan = self.with(|context| {
            let buffer = context.engine.buffer(BufferId(name))?;
            buffer.stored_format()?;
            let (channels, encoding) = known_layout(format)?;
            buffer.begin_write(channels, encoding, offset, data)
        })?;
        plan.map_or(Ok(()), |plan| self.lock().finish_write(self.id(), BufferId(name), plan, data))
    }
}

impl LockedContext<'_> {
    /// An address that the program gave with a buffer's callback.
    pub fn buffer_pointer(&mut self, name: ALuint, property: ALenum) -> Result<usize> {
        let [function, user] = self.engine.buffer(BufferId(name))?.callback().map_or([0; 2], |callback| callback.tags);
        match property {
            AL_BUFFER_CALLBACK_FUNCTION_SOFT => Ok(function),
            AL_BUFFER_CALLBACK_USER_PARAM_SOFT => Ok(user),
            _ => refuse!(Unsupported, "buffer {name} has no pointer {property:#06x}"),
        }
    }
}
