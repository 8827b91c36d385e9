//! The loop tags among a Vorbis stream's comments.

use super::number;
use std::ops::Range;

/// From LOOPSTART with LOOPLENGTH or LOOPEND, in any letter case and with or without an underscore. An end that is
/// not given is `u64::MAX`.
pub(super) fn loop_points(packet: &[u8], rate: u32) -> Option<Range<u64>> {
    let (mut start, mut length, mut end) = (None, None, None);
    for comment in comments(packet).filter(|comment| comment.len() < 100) {
        let comment = String::from_utf8_lossy(comment);
        let Some((name, value)) = comment.split_once('=') else { continue };
        let field = match name.trim().to_ascii_uppercase().replace(['_', '-'], "").as_str() {
            "LOOPSTART" => &mut start,
            "LOOPLENGTH" => &mut length,
            "LOOPEND" => &mut end,
            _ => continue,
        };
        *field = frames(value.trim(), rate);
        if field.is_none() {
            log::warn!("the file's tag {comment:?} is not a number of frames or a time, and is ignored");
        }
    }
    // Editors write a length or an end of 0 for a loop that runs to the end of the file.
    let end = length.filter(|&length| length > 0).map(|length| length.saturating_add(start.unwrap_or(0))).or(end);
    let end = end.filter(|&end| end > 0);
    (start.is_some() || end.is_some()).then(|| start.unwrap_or(0)..end.unwrap_or(u64::MAX))
}

/// After the packet's signature come the encoder's name, a count, and the comments. Each text follows its length.
fn comments(packet: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn text(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(4..)?.split_at_checked(number(bytes, 0, 4) as usize)
    }
    let first = packet.get(7..).and_then(text).and_then(|(_, rest)| text(rest.get(4..)?));
    std::iter::successors(first, |(_, rest)| text(rest)).map(|(comment, _)| comment)
}

/// A whole number is frames. With a colon or a point it is a time: `[[hours:]minutes:]seconds`.
fn frames(value: &str, rate: u32) -> Option<u64> {
    if !value.contains([':', '.']) {
        return value.parse().ok();
    }
    let part = |text: &str| text.parse::<f64>().ok().filter(|part| *part >= 0.0);
    let seconds = value.split(':').try_fold(0.0, |total, text| Some(60.0 * total + part(text)?))?;
    Some((seconds * f64::from(rate)).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tagged(tags: &[&str]) -> Option<Range<u64>> {
        let text = |text: &&str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
        let head = [b"\x03vorbis".to_vec(), text(&"encoder"), (tags.len() as u32).to_le_bytes().to_vec()];
        loop_points(&head.into_iter().chain(tags.iter().map(text)).flatten().chain([1]).collect::<Vec<_>>(), 1000)
    }

    #[test]
    fn loops_are_read_as_editors_write_them() {
        assert_eq!(tagged(&["TITLE=a", "LOOPSTART=5", "LOOPLENGTH=10"]), Some(5..15));
        assert_eq!(tagged(&["LoopEnd= 20 ", "loop_start=5"]), Some(5..20));
        assert_eq!(tagged(&["LOOP_START=1.5", "LOOP_END=1:02.25"]), Some(1500..62250));
        assert_eq!(tagged(&["LOOPSTART=5", "LOOPLENGTH=0"]), Some(5..u64::MAX));
        assert_eq!(tagged(&["LOOPSTART=-5", "LOOPEND=soon"]), None);
    }
}
