//! A message as bytes: the counts of its records and entries, those as they lie in memory, and then its own bytes.

use ferral_engine::remote::Message;
use std::mem::MaybeUninit;

fn append<T: Copy>(bytes: &mut Vec<MaybeUninit<u8>>, items: &[T]) {
    // SAFETY: any memory may be read as bytes that are perhaps not initialised.
    bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) });
}

/// # Safety
/// `bytes` starts with `count` values of this type.
unsafe fn take<T: Copy>(bytes: &mut &[u8], count: usize) -> Vec<T> {
    let (own, rest) = bytes.split_at(count * size_of::<T>());
    *bytes = rest;
    // SAFETY: each lies within `own`, and is valid by the caller's promise.
    (0..count).map(|index| unsafe { own.as_ptr().cast::<T>().add(index).read_unaligned() }).collect()
}

pub fn encode<Record: Copy, Entry: Copy>(message: &Message<Record, Entry>) -> Vec<MaybeUninit<u8>> {
    let counts = [message.records.len(), message.entries.len()];
    let size = size_of_val(&counts) + size_of_val(&*message.records) + size_of_val(&*message.entries);
    let mut bytes = Vec::with_capacity(size + message.bytes.len());
    append(&mut bytes, &counts);
    append(&mut bytes, &message.records);
    append(&mut bytes, &message.entries);
    append(&mut bytes, &message.bytes);
    bytes
}

/// # Safety
/// The bytes are what `encode` gave for this type of message, in a module from the same compilation.
pub unsafe fn decode<Record: Copy, Entry: Copy>(mut bytes: &[u8]) -> Message<Record, Entry> {
    // SAFETY: the caller's promise; and messages hold no references.
    unsafe {
        let counts = take::<usize>(&mut bytes, 2);
        let records = take(&mut bytes, counts[0]);
        let entries = take(&mut bytes, counts[1]);
        Message { records, entries, bytes: bytes.to_vec() }
    }
}
