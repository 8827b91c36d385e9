//! The tags that bear on playing a file, from its Vorbis comments or its ID3 tag.

use super::bytes::little_endian;
use std::ops::Range;

/// No tag that matters is longer, even in UTF-16. Longer ones, such as pictures, are passed over.
pub(super) const MAX_TAG_BYTES: usize = 300;

#[derive(Default)]
pub(super) struct SoundTags {
    loop_start: Option<String>,
    loop_length: Option<String>,
    loop_end: Option<String>,
    /// The speakers of a FLAC file, as in a WAV file's header. 0 if they are the usual ones.
    pub speaker_mask: u32,
    /// From the comment of iTunes and Logic: the frames that their encoder added before the sound, those that it added
    /// after, and those of the sound.
    pub gapless_frames: Option<[u64; 3]>,
}

impl SoundTags {
    /// A name may be in any letter case, and with or without underscores.
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.trim();
        match name.trim().to_ascii_uppercase().replace(['_', '-'], "").as_str() {
            "LOOPSTART" => self.loop_start = Some(value.into()),
            "LOOPLENGTH" => self.loop_length = Some(value.into()),
            "LOOPEND" => self.loop_end = Some(value.into()),
            "WAVEFORMATEXTENSIBLECHANNELMASK" => {
                self.speaker_mask = u32::from_str_radix(value.trim_start_matches(['0', 'x', 'X']), 16).unwrap_or(0);
            }
            "ITUNSMPB" => {
                let counts = value.split_whitespace().skip(1).map_while(|count| u64::from_str_radix(count, 16).ok());
                self.gapless_frames = counts.take(3).collect::<Vec<_>>().try_into().ok();
            }
            _ => {}
        }
    }

    /// Vorbis, Opus and FLAC share this form: the encoder's name, a count, and the comments. Each text follows its
    /// length.
    pub fn from_vorbis_comments(bytes: &[u8]) -> Self {
        fn split_text(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
            bytes.get(4..)?.split_at_checked(little_endian(bytes, 0, 4) as usize)
        }
        let mut tags = Self::default();
        let mut rest = split_text(bytes).and_then(|(_encoder, rest)| rest.get(4..)).unwrap_or_default();
        while let Some((comment, after)) = split_text(rest) {
            if comment.len() <= MAX_TAG_BYTES
                && let Some((name, value)) = String::from_utf8_lossy(comment).split_once('=')
            {
                tags.add(name, value);
            }
            rest = after;
        }
        tags
    }

    /// From LOOPSTART with LOOPLENGTH or LOOPEND. An end that is not given is `u64::MAX`.
    pub fn loop_points(&self, rate: u32) -> Option<Range<u64>> {
        let read = |tag: &Option<String>| {
            let value = tag.as_deref()?;
            let frames = frames(value, rate);
            if frames.is_none() {
                log::warn!("the file's loop tag {value:?} is not a number of frames or a time, and is ignored");
            }
            frames
        };
        let start = read(&self.loop_start);
        // Editors write a length or an end of 0 for a loop that runs to the end of the file.
        let length = read(&self.loop_length).filter(|&length| length > 0);
        let end = length.map(|length| length.saturating_add(start.unwrap_or(0))).or(read(&self.loop_end));
        let end = end.filter(|&end| end > 0);
        (start.is_some() || end.is_some()).then(|| start.unwrap_or(0)..end.unwrap_or(u64::MAX))
    }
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
        let start = [text(&"encoder"), (tags.len() as u32).to_le_bytes().to_vec()];
        let bytes: Vec<u8> = start.into_iter().chain(tags.iter().map(text)).flatten().chain([1]).collect();
        SoundTags::from_vorbis_comments(&bytes).loop_points(1000)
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
