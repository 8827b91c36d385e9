//! Text files as editors save them: with no byte order mark, or with that of UTF-8 or UTF-16.

#[derive(Clone, Copy)]
pub enum ByteOrderMark {
    Utf8,
    /// With what turns a unit from the file's order into this machine's, or back.
    Utf16(fn(u16) -> u16),
}

/// A file's mark, and its text. UTF-16 becomes UTF-8, and all else stays as it is, since a path need not be UTF-8.
pub fn decode(bytes: Vec<u8>) -> (Option<ByteOrderMark>, Vec<u8>) {
    let from_utf16 = |rest: &[u8], reorder: fn(u16) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().map(|unit| reorder(u16::from_ne_bytes(*unit))).collect();
        (Some(ByteOrderMark::Utf16(reorder)), String::from_utf16_lossy(&units).into_bytes())
    };
    match &bytes[..] {
        [0xEF, 0xBB, 0xBF, rest @ ..] => (Some(ByteOrderMark::Utf8), rest.to_vec()),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be),
        _ => (None, bytes),
    }
}

/// The reverse of `decode`.
pub fn encode(mark: Option<ByteOrderMark>, text: Vec<u8>) -> Vec<u8> {
    match mark {
        None => text,
        Some(ByteOrderMark::Utf8) => ["\u{feff}".as_bytes(), &text].concat(),
        Some(ByteOrderMark::Utf16(reorder)) => {
            let marked = format!("\u{feff}{}", String::from_utf8_lossy(&text));
            marked.encode_utf16().flat_map(|unit| reorder(unit).to_ne_bytes()).collect()
        }
    }
}
