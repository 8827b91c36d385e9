//! A program's pointer into a buffer's samples.

use super::{BufferRecord, MapAccess};
use crate::Result;
use std::ops::Range;
use std::sync::atomic::{Ordering, fence};

impl MapAccess {
    pub(super) fn check(self) -> Result {
        if self.read || self.write {
            Ok(())
        } else {
            refuse!(InvalidValue, "the access is unknown, or neither reads nor writes")
        }
    }

    fn allows(self, wanted: Self) -> bool {
        self.read >= wanted.read && self.write >= wanted.write && self.persistent >= wanted.persistent
    }
}

/// The bytes from `offset` on, which must be some, and lie `within`.
fn part(offset: i64, length: i64, within: &Range<u64>) -> Result<Range<u64>> {
    let end = offset.saturating_add(length);
    if length <= 0 || offset < within.start as i64 || end > within.end as i64 {
        return refuse!(InvalidValue, "{length} bytes at {offset} are not a part of {within:?}");
    }
    Ok(offset as u64..end as u64)
}

impl BufferRecord {
    /// The address of `length` bytes from `offset` on, which stays valid until the buffer is unmapped or deleted.
    pub fn map(&mut self, offset: i64, length: i64, access: MapAccess) -> Result<*mut u8> {
        access.check()?;
        if !access.persistent {
            self.check_unused()?;
        }
        self.check_unmapped()?;
        let memory = self.clip().and_then(|clip| clip.memory());
        let Some(memory) = memory.filter(|_| self.content.access.allows(access)) else {
            return refuse!(InvalidValue, "{} was not stored for {access:?}", self.id);
        };
        let bytes = part(offset, length, &(0..self.bytes()))?;
        let address = memory.as_ptr().wrapping_add(bytes.start as usize);
        self.mapping = Some((bytes, access));
        Ok(address)
    }

    pub fn unmap(&mut self) -> Result {
        self.note_rewrite();
        match self.mapping.take() {
            Some(_) => Ok(()),
            None => refuse!(InvalidState, "{} is not mapped", self.id),
        }
    }

    /// The mixer reads the mapped bytes where they are, so it only has to be shown them.
    pub fn flush_mapped(&self, offset: i64, length: i64) -> Result {
        match &self.mapping {
            Some((bytes, access)) if access.write => part(offset, length, bytes).map(|_| fence(Ordering::SeqCst)),
            _ => refuse!(InvalidState, "{} is not mapped for writing", self.id),
        }
    }
}
