//! Bytes that a program may write while the mixer reads them: its own, or ours that it has a pointer to.

#[cfg(loom)]
use loom::sync::atomic;
#[cfg(not(loom))]
use std::sync::atomic;

use atomic::{AtomicUsize, Ordering};
use std::ptr::NonNull;

/// Set in the count of users once the bytes are no longer ours to touch.
const REVOKED: usize = 1 << (usize::BITS - 1);

/// A write during a read is the program's right, and is heard as a mix of old and new. So a reader must make sense
/// of any bytes, and not expect to see the same ones twice.
pub struct Memory {
    start: NonNull<u8>,
    len: usize,
    /// What `start` points into if it is ours. In words, so that the program may cast the pointer to any sample type.
    _allocation: Vec<u64>,
    users: AtomicUsize,
}

// SAFETY: the bytes belong to no thread, and stay valid while `users` counts an access.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Zeroed bytes of our own, or `None` if there is no room.
    pub fn zeroed(len: usize) -> Option<Self> {
        let mut words = bytemuck::try_zeroed_vec::<u64>(len.div_ceil(8)).ok()?;
        Some(Self { start: NonNull::new(words.as_mut_ptr().cast())?, len, _allocation: words, users: 0.into() })
    }

    /// The program's own bytes.
    ///
    /// # Safety
    /// They must stay readable until [`Self::revoke`] returns or this is dropped, and be writable if
    /// [`Self::write`] is called.
    pub unsafe fn lent(start: NonNull<u8>, len: usize) -> Self {
        Self { start, len, _allocation: Vec::new(), users: 0.into() }
    }

    pub fn size(&self) -> usize {
        self.len
    }

    /// The address that a program maps.
    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// Shows the bytes to `reader`, unless they were revoked. Never waits.
    #[inline]
    pub fn read<R>(&self, reader: impl FnOnce(&[u8]) -> R) -> Option<R> {
        let _access = self.access()?;
        // SAFETY: the bytes are valid during an access.
        Some(reader(unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len) }))
    }

    /// Overwrites the bytes from `offset` on, unless they were revoked. Panics if `bytes` runs past the end.
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(offset <= self.len && bytes.len() <= self.len - offset);
        if let Some(_access) = self.access() {
            // SAFETY: the range was checked and is valid during an access; `copy` lets the two overlap.
            unsafe { std::ptr::copy(bytes.as_ptr(), self.as_ptr().add(offset), bytes.len()) };
        }
    }

    /// Ends all use of the bytes, waiting for a read in progress, which is at most one block of one voice.
    pub fn revoke(&self) {
        self.users.fetch_or(REVOKED, Ordering::AcqRel);
        while self.users.load(Ordering::Acquire) != REVOKED {
            // A sleep, not a yield, lets a reader of lower priority finish.
            #[cfg(not(loom))]
            std::thread::sleep(std::time::Duration::from_micros(20));
            #[cfg(loom)]
            loom::thread::yield_now();
        }
    }

    #[inline]
    fn access(&self) -> Option<Access<'_>> {
        let enter = |users| (users & REVOKED == 0).then_some(users + 1);
        self.users.fetch_update(Ordering::Acquire, Ordering::Relaxed, enter).ok().map(|_| Access(&self.users))
    }
}

/// Counts as a user until it is dropped, even by a panic.
struct Access<'a>(&'a AtomicUsize);

impl Drop for Access<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn revoking_waits_for_a_read_and_refuses_the_next() {
        let memory = Memory::zeroed(3).unwrap();
        std::thread::scope(|scope| {
            memory.read(|_| {
                let revoker = scope.spawn(|| memory.revoke());
                while memory.read(|_| ()).is_some() {
                    std::thread::yield_now();
                }
                assert!(!revoker.is_finished());
            })
        });
        assert_eq!(memory.read(<[u8]>::len), None);
    }
}
