//! Turns a program's pointers and counts into Rust's, refusing those that are null or negative.

use crate::abi::{ALCint, ALchar, ALsizei};
use crate::api::attributes::Attributes;
use ferral_engine::Result;
use std::ffi::CStr;
use std::ptr::NonNull;

#[inline(always)]
pub fn count(count: ALsizei) -> Result<usize> {
    if count < 0 { refuse!(InvalidValue, "the count or size {count} is below 0") } else { Ok(count as usize) }
}

#[inline(always)]
pub fn non_null<T>(pointer: *const T) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut()).map_or_else(|| refuse!(InvalidValue, "a pointer is null"), Ok)
}

/// Where `length` items start. With none, the pointer may be null.
#[inline(always)]
pub fn start<T>(pointer: *const T, length: usize) -> Result<NonNull<T>> {
    if length == 0 { Ok(NonNull::dangling()) } else { non_null(pointer) }
}

/// # Safety
/// `pointer` is null, or points at `length` items that last for `'a`.
#[inline(always)]
pub unsafe fn slice<'a, T>(pointer: *const T, length: ALsizei) -> Result<&'a [T]> {
    let length = count(length)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(start(pointer, length)?.as_ptr(), length) })
}

/// The place of `rows` rows of `width` items each.
#[inline(always)]
pub fn rows<T>(pointer: *const T, rows: ALsizei, width: usize) -> Result<NonNull<[T]>> {
    match count(rows)?.checked_mul(width).filter(|length| *length <= isize::MAX as usize / size_of::<T>()) {
        Some(length) => Ok(NonNull::slice_from_raw_parts(start(pointer, length)?, length)),
        None => refuse!(InvalidValue, "{rows} frames are more than memory holds"),
    }
}

/// Writes `items` one after another.
///
/// # Safety
/// `pointer` is null, or has room for them.
#[inline(always)]
pub unsafe fn write<T: Copy>(pointer: *mut T, items: &[T]) -> Result {
    // SAFETY: the caller's promise.
    unsafe { non_null(pointer)?.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}

/// Checks `length`, and returns it with a function that writes the next item. Items past `length` are dropped.
///
/// # Safety
/// `pointer` is null, or has room for `length` items while the writer lives.
#[inline(always)]
pub unsafe fn writer<T>(pointer: *mut T, length: ALsizei) -> Result<(usize, impl FnMut(T))> {
    let length = count(length)?;
    let (start, mut places) = (start(pointer, length)?, 0..length);
    // SAFETY: the caller's promise, and `places` ends at `length`.
    Ok((length, move |item| places.next().map_or((), |at| unsafe { start.add(at).write(item) })))
}

/// The bytes of a string, without its terminator.
///
/// # Safety
/// `pointer` is null, or points at a terminated string that lasts for `'a`.
pub unsafe fn text<'a>(pointer: *const ALchar) -> Result<&'a [u8]> {
    // SAFETY: the caller's promise.
    Ok(unsafe { CStr::from_ptr(non_null(pointer)?.as_ptr()) }.to_bytes())
}

/// Like `text`, where null stands for an empty string.
///
/// # Safety
/// As for `text`.
pub unsafe fn text_or_empty<'a>(pointer: *const ALchar) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if pointer.is_null() { b"" } else { unsafe { CStr::from_ptr(pointer) }.to_bytes() }
}

/// # Safety
/// `list` is null, or points at pairs of key and value that end with a key of 0.
pub unsafe fn attributes(list: *const ALCint) -> Attributes {
    let pairs = (0..).step_by(2).map(|at| list.wrapping_add(at));
    // SAFETY: the caller's promise; a value is read only after a key that is not 0.
    unsafe { pairs.take_while(|pair| !list.is_null() && **pair != 0).map(|pair| (*pair, *pair.add(1))).collect() }
}
