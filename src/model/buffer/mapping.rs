//! `AL_SOFTX_map_buffer`: a program's pointer into a buffer's samples.

use super::Buffer;
use crate::abi::*;
use crate::model::{LockedContext, Result};
use std::ops::Range;
use std::sync::atomic::{Ordering, fence};

pub const MAP_BITS: ALenum = AL_MAP_READ_BIT_SOFT | AL_MAP_WRITE_BIT_SOFT | AL_MAP_PERSISTENT_BIT_SOFT;

pub struct Mapping {
    bytes: Range<u64>,
    access: ALenum,
}

impl Mapping {
    /// Whether the buffer may play meanwhile.
    pub fn is_persistent(&self) -> bool {
        self.access & AL_MAP_PERSISTENT_BIT_SOFT != 0
    }
}

pub fn check_access(access: ALenum) -> Result {
    if access & !MAP_BITS != 0 || access & (AL_MAP_READ_BIT_SOFT | AL_MAP_WRITE_BIT_SOFT) == 0 {
        return refuse!(AL_INVALID_VALUE, "the access {access:#x} has an unknown bit, or neither reads nor writes");
    }
    Ok(())
}

/// The bytes from `offset` on, which must be some, and lie `within`.
fn part(offset: ALsizei, length: ALsizei, within: &Range<u64>) -> Result<Range<u64>> {
    let (start, end) = (i64::from(offset), i64::from(offset) + i64::from(length));
    if length <= 0 || start < within.start as i64 || end > within.end as i64 {
        return refuse!(AL_INVALID_VALUE, "{length} bytes at {offset} are not a part of {within:?}");
    }
    Ok(start as u64..end as u64)
}

impl Buffer {
    pub(super) fn check_unmapped(&self, name: ALuint) -> Result {
        if self.mapping.is_some() { refuse!(AL_INVALID_OPERATION, "buffer {name} is mapped") } else { Ok(()) }
    }
}

impl LockedContext<'_> {
    pub fn map_buffer(&mut self, name: ALuint, offset: ALsizei, length: ALsizei, access: ALenum) -> Result<*mut u8> {
        let buffer = self.shared.buffers.get_mut(name)?;
        check_access(access)?;
        if access & AL_MAP_PERSISTENT_BIT_SOFT == 0 {
            buffer.check_unused(name)?;
        }
        buffer.check_unmapped(name)?;
        let Some(memory) = buffer.clip().and_then(|clip| clip.memory()).filter(|_| access & !buffer.access == 0) else {
            return refuse!(AL_INVALID_VALUE, "buffer {name} was not stored for the access {access:#x}");
        };
        let bytes = part(offset, length, &(0..buffer.size()))?;
        let address = memory.as_ptr().wrapping_add(bytes.start as usize);
        buffer.mapping = Some(Mapping { bytes, access });
        Ok(address)
    }

    pub fn unmap_buffer(&mut self, name: ALuint) -> Result {
        match self.shared.buffers.get_mut(name)?.mapping.take() {
            Some(_) => Ok(()),
            None => refuse!(AL_INVALID_OPERATION, "buffer {name} is not mapped"),
        }
    }

    /// The mixer reads the mapped bytes where they are, so it only has to be shown them.
    pub fn flush_mapped_buffer(&mut self, name: ALuint, offset: ALsizei, length: ALsizei) -> Result {
        match &self.shared.buffers.get(name)?.mapping {
            Some(mapping) if mapping.access & AL_MAP_WRITE_BIT_SOFT != 0 => {
                part(offset, length, &mapping.bytes).map(|_| fence(Ordering::SeqCst))
            }
            _ => refuse!(AL_INVALID_OPERATION, "buffer {name} is not mapped for writing"),
        }
    }
}
