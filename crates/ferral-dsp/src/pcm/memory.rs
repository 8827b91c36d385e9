//! Bytes that a program may write while the mixer reads them: its own, or ours that it has a pointer to.

#[cfg(loom)]
use loom::sync::atomic;
#[cfg(not(loom))]
use std::sync::atomic;

use atomic::{AtomicUsize, Ordering};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, AtomicUsize as AtomicWord};

/// Set in the count of users once the bytes are no longer ours to touch.
const REVOKED: usize = 1 << (usize::BITS - 1);
const WORD: usize = size_of::<usize>();

/// A write during a read is the program's right, and is heard as a mix of old and new. Rust allows that only if the
/// accesses are atomic, so the bytes are never lent as a slice: a reader copies out those that it needs.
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

    /// Lends the bytes to `reader`, unless they were revoked. Never waits.
    #[inline]
    pub fn read<R>(&self, reader: impl FnOnce(SharedBytes) -> R) -> Option<R> {
        let _access = self.access()?;
        // SAFETY: the bytes are valid during an access, and atomics may change behind a shared reference. Any bytes
        // make a valid word. The memory may be read-only, where relaxed loads of up to a word are allowed.
        let (head, words, tail) =
            unsafe { std::slice::from_raw_parts(self.as_ptr().cast::<AtomicU8>(), self.len).align_to() };
        Some(reader(SharedBytes { head, words, tail }))
    }

    /// Overwrites the bytes from `offset` on, unless they were revoked. Panics if `bytes` runs past the end.
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(offset <= self.len && bytes.len() <= self.len - offset);
        // A program may copy from one part of its own memory to another.
        if bytes.as_ptr().addr().abs_diff(self.start.addr().get() + offset) < bytes.len() {
            return self.write(offset, &Vec::from(bytes));
        }
        self.read(|shared| shared.copy_from(offset, bytes));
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
    fn access(&self) -> Option<MemoryAccess<'_>> {
        let enter = |users| (users & REVOKED == 0).then_some(users + 1);
        self.users.fetch_update(Ordering::Acquire, Ordering::Relaxed, enter).ok().map(|_| MemoryAccess(&self.users))
    }
}

/// The bytes of a `Memory`. Atomic accesses of different sizes must not overlap, so a given byte is always reached
/// in the same way: as part of an aligned word, or alone if it lies before the first such word or after the last.
#[derive(Clone, Copy)]
pub struct SharedBytes<'a> {
    head: &'a [AtomicU8],
    words: &'a [AtomicWord],
    tail: &'a [AtomicU8],
}

impl SharedBytes<'_> {
    /// Fills `out` with the bytes from `offset` on. Panics if that runs past the end.
    pub fn copy_to(self, offset: usize, out: &mut [u8]) {
        let [head, middle, tail] = self.parts(offset, out.len());
        let (out_head, rest) = out.split_at_mut(head.len());
        let (out_middle, out_tail) = rest.split_at_mut(middle.len());
        for (out, byte) in out_head.iter_mut().zip(&self.head[head]).chain(out_tail.iter_mut().zip(&self.tail[tail])) {
            *out = byte.load(Ordering::Relaxed);
        }
        load_words(self.words, middle.start, out_middle);
    }

    fn copy_from(self, offset: usize, bytes: &[u8]) {
        let [head, middle, tail] = self.parts(offset, bytes.len());
        let (new_head, rest) = bytes.split_at(head.len());
        let (new_middle, new_tail) = rest.split_at(middle.len());
        for (new, byte) in new_head.iter().zip(&self.head[head]).chain(new_tail.iter().zip(&self.tail[tail])) {
            byte.store(*new, Ordering::Relaxed);
        }
        store_words(self.words, middle.start, new_middle);
    }

    /// Where `count` bytes from `offset` on lie in the head, the words and the tail, in bytes from the start of each.
    fn parts(self, offset: usize, count: usize) -> [Range<usize>; 3] {
        let words_start = self.head.len();
        let tail_start = words_start + size_of_val(self.words);
        let within =
            |start: usize, end: usize| offset.clamp(start, end) - start..(offset + count).clamp(start, end) - start;
        [within(0, words_start), within(words_start, tail_start), within(tail_start, usize::MAX)]
    }
}

/// How many of `count` bytes from `offset` on come before the next word starts.
fn bytes_before_word(offset: usize, count: usize) -> usize {
    (offset.next_multiple_of(WORD) - offset).min(count)
}

fn load_words(words: &[AtomicWord], offset: usize, out: &mut [u8]) {
    let load_part = |offset: usize, out: &mut [u8]| {
        if !out.is_empty() {
            let word = words[offset / WORD].load(Ordering::Relaxed).to_ne_bytes();
            out.copy_from_slice(&word[offset % WORD..][..out.len()]);
        }
    };
    let end = offset + out.len();
    let (first, rest) = out.split_at_mut(bytes_before_word(offset, out.len()));
    let (whole, last) = rest.as_chunks_mut::<WORD>();
    load_part(offset, first);
    for (out, word) in whole.iter_mut().zip(&words[offset.div_ceil(WORD)..]) {
        *out = word.load(Ordering::Relaxed).to_ne_bytes();
    }
    load_part(end - last.len(), last);
}

fn store_words(words: &[AtomicWord], offset: usize, bytes: &[u8]) {
    let store_part = |offset: usize, bytes: &[u8]| {
        let merge = |old: usize| {
            let mut word = old.to_ne_bytes();
            word[offset % WORD..][..bytes.len()].copy_from_slice(bytes);
            Some(usize::from_ne_bytes(word))
        };
        if !bytes.is_empty() {
            _ = words[offset / WORD].fetch_update(Ordering::Relaxed, Ordering::Relaxed, merge);
        }
    };
    let (first, rest) = bytes.split_at(bytes_before_word(offset, bytes.len()));
    let (whole, last) = rest.as_chunks::<WORD>();
    store_part(offset, first);
    for (new, word) in whole.iter().zip(&words[offset.div_ceil(WORD)..]) {
        word.store(usize::from_ne_bytes(*new), Ordering::Relaxed);
    }
    store_part(offset + bytes.len() - last.len(), last);
}

/// Counts as a user until it is dropped, even by a panic.
struct MemoryAccess<'a>(&'a AtomicUsize);

impl Drop for MemoryAccess<'_> {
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
        assert_eq!(memory.read(|_| ()), None);
    }

    #[test]
    fn any_range_at_any_address_is_written_and_read_exactly() {
        const SIZE: usize = 27;
        for shift in 0..WORD {
            for (start, end) in (0..=SIZE).flat_map(|end| (0..=end).map(move |start| (start, end))) {
                let mut room = [0u8; SIZE + WORD];
                // SAFETY: `room` outlives `memory`, and is not touched meanwhile.
                let memory = unsafe { Memory::lent(NonNull::from(&mut room[shift..]).cast(), SIZE) };
                let new: Vec<u8> = (start..end).map(|at| at as u8 + 1).collect();
                let mut back = vec![0; new.len()];
                memory.write(start, &new);
                memory.read(|bytes| bytes.copy_to(start, &mut back));
                assert_eq!(back, new);
                let mut wanted = [0u8; SIZE + WORD];
                wanted[shift + start..shift + end].copy_from_slice(&new);
                assert_eq!(room, wanted);
            }
        }
    }

    #[test]
    fn a_sample_that_is_written_during_a_read_is_the_old_one_or_the_new() {
        let memory = Memory::zeroed(40).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| (0..200_000).for_each(|turn| memory.write(4, &[turn as u8; 32])));
            while !writer.is_finished() {
                let mut samples = [[0u8; 4]; 8];
                memory.read(|bytes| bytes.copy_to(4, samples.as_flattened_mut()));
                assert!(samples.iter().all(|sample| *sample == [sample[0]; 4]));
            }
        });
    }
}
