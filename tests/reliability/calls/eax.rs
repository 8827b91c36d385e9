//! Calls of EAX and X-RAM.

use super::Program;
use super::api::*;
use ferral_openal::eax::{EFFECTS, Guid, MOST_BYTES, set_guids};

const DEFERRED: ALuint = 1 << 31;

fn set(p: &mut Program) -> Guid {
    p.pick(&Vec::from_iter(set_guids().chain([Guid([7; 16])])))
}

fn property(p: &mut Program) -> ALuint {
    let id = if p.one_in(6) { 0x10000 + p.below(9) } else { p.below(32) };
    id as ALuint | p.pick(&[0, 0, DEFERRED])
}

/// Starts with a GUID, an integer or a float.
fn value(p: &mut Program) -> [u8; MOST_BYTES] {
    let mut bytes = [0; MOST_BYTES];
    match p.below(6) {
        0 => bytes[..16].copy_from_slice(&set(p).0),
        1 => bytes[..16].copy_from_slice(&p.pick(EFFECTS).0.0),
        2 => bytes[..4].copy_from_slice(&(1000 - p.below(11_002) as i32).to_ne_bytes()),
        3 => bytes[..4].copy_from_slice(&p.number::<i32>().to_ne_bytes()),
        _ => bytes[..4].copy_from_slice(&p.number::<f32>().to_ne_bytes()),
    }
    bytes
}

/// EAX returns its failures, and leaves `alGetError` alone.
fn note(p: &mut Program, status: ALenum) {
    *p.record.failed.last_mut().expect("a call was just made") |= status != AL_NO_ERROR;
}

/// Sets a property to any value, or to its present one with one word changed. The value is as long as its size says.
pub fn set_property(p: &mut Program) {
    let (set, property, source, mut bytes) = (set(p), property(p), p.name(), value(p));
    let size = p.pick(&[0, 3, 4, 4, 4, 16, 24, 112, 112, MOST_BYTES]);
    // A getter is not among the calls that are left out, so `LastError` would show those that were.
    if p.one_in(2) && property & !DEFERRED != 6 {
        let word: [u8; 4] = *bytes.first_chunk().unwrap();
        let status = call!(p, EAXGet(set.0.as_ptr().cast(), property, source, bytes.as_mut_ptr().cast(), size as u32));
        note(p, status);
        p.see(&bytemuck::pod_collect_to_vec(&bytes));
        bytes[4 * p.below(28)..][..4].copy_from_slice(&word);
    }
    let status = call!(
        p,
        EAXSet(p.list(&set.0).cast(), property, source, p.list(&bytes[..size]).cast_mut().cast(), size as u32)
    );
    note(p, status);
}

pub fn set_storage_mode(p: &mut Program) {
    call!(p, EAXSetBufferMode(p.count(), p.names(), p.named("AL_STORAGE_")));
    call!(p, EAXGetBufferMode(p.name(), std::ptr::null_mut()));
}
