//! ID3v2 tags, which taggers put before any kind of file. Only their user-defined texts and comments are read.

use super::FileError;
use super::bytes::{FileBytes, big_endian};
use super::tags::{MAX_TAG_BYTES, SoundTags};

pub(super) const HEADER_BYTES: usize = 10;
const HAS_EXTENDED_HEADER: u8 = 0x40;
const HAS_FOOTER: u8 = 0x10;

/// A number with seven bits in each of four bytes, so that it never looks like the start of an MPEG frame.
fn synchsafe(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).take(4).fold(0, |size, byte| size << 7 | u64::from(byte & 0x7F))
}

/// The whole size of the tag that `bytes` start with, if they do.
pub(super) fn tag_size(bytes: &[u8]) -> Option<u64> {
    let [b'I', b'D', b'3', 2..=4, _, flags, _, _, _, _, ..] = *bytes else { return None };
    let footer = if flags & HAS_FOOTER == 0 { 0 } else { HEADER_BYTES };
    Some((HEADER_BYTES + footer) as u64 + synchsafe(bytes, 6))
}

/// Reads the tags that a file starts with, and says where they end.
pub(super) fn read_leading(file: &mut FileBytes) -> Result<(SoundTags, u64), FileError> {
    let mut tags = SoundTags::default();
    let mut offset = 0;
    while let Some(size) = tag_size(file.get(offset, HEADER_BYTES)?) {
        if offset + size > file.size() {
            return Err(FileError::damaged("it ends within its ID3 tag"));
        }
        read_texts(file, offset, offset + size, &mut tags)?;
        offset += size;
    }
    Ok((tags, offset))
}

/// A tag is a list of fields, each with a name, a size and, from version 2.3, two bytes of flags.
fn read_texts(file: &mut FileBytes, start: u64, end: u64, tags: &mut SoundTags) -> Result<(), FileError> {
    let header = file.get(start, HEADER_BYTES + 4)?;
    let version = header[3];
    let extended_header = match version {
        _ if header[5] & HAS_EXTENDED_HEADER == 0 => 0,
        3 => 4 + big_endian(header, HEADER_BYTES, 4),
        _ => synchsafe(header, HEADER_BYTES),
    };
    let (user_text, comment, field_header_bytes): (&[u8], &[u8], usize) =
        if version == 2 { (b"TXX", b"COM", 6) } else { (b"TXXX", b"COMM", 10) };
    let mut offset = start + HEADER_BYTES as u64 + extended_header;
    while offset + (field_header_bytes as u64) < end {
        let field = file.get(offset, field_header_bytes + MAX_TAG_BYTES)?;
        // Zeros pad the rest of the tag.
        if field[0] == 0 {
            break;
        }
        let size = match version {
            2 => big_endian(field, 3, 3),
            3 => big_endian(field, 4, 4),
            _ => synchsafe(field, 4),
        };
        // Both have an encoding, a name and a value. A comment has its language before its name.
        let name_start = if field.starts_with(comment) { 4 } else { 1 };
        if (field.starts_with(user_text) || field.starts_with(comment))
            && let Some(body) = field[field_header_bytes..].get(..size as usize)
            && let Some(text) = body.get(name_start..)
            && let Some((name, value)) = ascii(body[0], text).split_once('\0')
        {
            tags.add(name, value.trim_end_matches('\0'));
        }
        offset += field_header_bytes as u64 + size;
    }
    Ok(())
}

/// Decodes a text as far as it is ASCII, which every tag of `SoundTags` is. Encodings 1 and 2 are UTF-16. There an
/// ASCII character is paired with a zero in either byte order, and other pairs, such as a byte order mark, are dropped.
fn ascii(encoding: u8, text: &[u8]) -> String {
    if matches!(encoding, 1 | 2) {
        text.as_chunks().0.iter().filter(|pair| pair.contains(&0)).map(|[a, b]| char::from(a | b)).collect()
    } else {
        text.iter().copied().map(char::from).collect()
    }
}
