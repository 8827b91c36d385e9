//! The few SPA PODs that the library's functions take and give. Its own builder and parser are inline in its headers.
//!
//! A POD is its body's size and its type, 32 bits each, and then the body, padded to 8 bytes. An object's body is two
//! words, and then for each property a key, flags and a POD.

use ferral_dsp::pcm::{SampleType, Speaker};

const ID: u32 = 3;
const INT: u32 = 4;
const STRING: u32 = 8;
const ARRAY: u32 = 13;
const OBJECT: u32 = 15;
const CHOICE: u32 = 19;

pub const PARAM_ENUM_FORMAT: u32 = 3;
pub const PARAM_ROUTE: u32 = 13;

const OBJECT_FORMAT: u32 = 0x40003;
const MEDIA_TYPE: u32 = 1;
const MEDIA_SUBTYPE: u32 = 2;
const AUDIO: u32 = 1;
const RAW: u32 = 1;
const AUDIO_FORMAT: u32 = 0x10001;
const AUDIO_RATE: u32 = 0x10003;
const AUDIO_CHANNELS: u32 = 0x10004;
const AUDIO_POSITION: u32 = 0x10005;
const ROUTE_DEVICE: u32 = 3;
const ROUTE_NAME: u32 = 4;

const POSITION_MONO: u32 = 2;
const POSITION_FIRST_AUX: u32 = 0x1000;
const POSITIONS: [(Speaker, u32); 13] = [
    (Speaker::FrontLeft, 3),
    (Speaker::FrontRight, 4),
    (Speaker::FrontCenter, 5),
    (Speaker::Lfe, 6),
    (Speaker::SideLeft, 7),
    (Speaker::SideRight, 8),
    (Speaker::BackCenter, 11),
    (Speaker::BackLeft, 12),
    (Speaker::BackRight, 13),
    (Speaker::TopFrontLeft, 15),
    (Speaker::TopFrontRight, 17),
    (Speaker::TopBackLeft, 18),
    (Speaker::TopBackRight, 20),
];

fn object(kind: u32, id: u32, properties: &[(u32, u32, &[u32])]) -> Vec<u32> {
    let mut words = vec![0, OBJECT, kind, id];
    for &(key, kind, body) in properties {
        words.extend([key, 0, size_of_val(body) as u32, kind]);
        words.extend(body);
        words.resize(words.len().next_multiple_of(2), 0);
    }
    words[0] = size_of_val(&words[2..]) as u32;
    words
}

/// The format of a stream of interleaved frames. Channels past the `speakers` stand for none.
pub fn stream_format(sample: SampleType, rate: u32, channels: usize, speakers: &[Speaker]) -> Vec<u64> {
    let big_endian = u32::from(cfg!(target_endian = "big"));
    let encoding = match sample {
        SampleType::I8 => 0x101,
        SampleType::U8 => 0x102,
        SampleType::I16 => 0x103 + big_endian,
        SampleType::U16 => 0x105 + big_endian,
        SampleType::I32 => 0x10b + big_endian,
        SampleType::U32 => 0x10d + big_endian,
        SampleType::F32 => 0x11b + big_endian,
    };
    let position = |channel: usize| match POSITIONS.iter().find(|row| Some(&row.0) == speakers.get(channel)) {
        _ if channels == 1 => POSITION_MONO,
        Some(row) => row.1,
        None => POSITION_FIRST_AUX + channel as u32,
    };
    let positions: Vec<_> = [4, ID].into_iter().chain((0..channels).map(position)).collect();
    let properties: [(_, _, &[u32]); _] = [
        (MEDIA_TYPE, ID, &[AUDIO]),
        (MEDIA_SUBTYPE, ID, &[RAW]),
        (AUDIO_FORMAT, ID, &[encoding]),
        (AUDIO_RATE, INT, &[rate]),
        (AUDIO_CHANNELS, INT, &[channels as u32]),
        (AUDIO_POSITION, ARRAY, &positions),
    ];
    // A POD must be aligned to 8 bytes.
    bytemuck::pod_collect_to_vec(&object(OBJECT_FORMAT, PARAM_ENUM_FORMAT, &properties))
}

/// The type and body of a property of an object. A choice gives its default.
fn property(object: &[u32], key: u32) -> Option<(u32, &[u32])> {
    let [_, OBJECT, _, _, rest @ ..] = object else { return None };
    let mut rest = rest;
    while let [found, _flags, size, kind, after @ ..] = rest {
        let length = (*size as usize).div_ceil(4);
        if *found == key {
            return match (*kind, after.get(..length)?) {
                (CHOICE, [_, _, size, kind, values @ ..]) => Some((*kind, values.get(..(*size as usize).div_ceil(4))?)),
                plain => Some(plain),
            };
        }
        rest = after.get(length.next_multiple_of(2)..)?;
    }
    None
}

/// The speaker of each channel of a format that a device offers, if it is one of plain samples.
pub fn channel_labels(format: &[u32]) -> Option<Vec<Option<Speaker>>> {
    let speaker_at = |position: &u32| POSITIONS.iter().find(|row| row.1 == *position).map(|row| row.0);
    match (property(format, MEDIA_SUBTYPE)?, property(format, AUDIO_POSITION)?) {
        ((ID, [RAW]), (ARRAY, [4, ID, positions @ ..])) => Some(positions.iter().map(speaker_at).collect()),
        _ => None,
    }
}

/// For an active route of a card: which of its devices the route is for, and its name.
pub fn route(route: &[u32]) -> Option<(u32, String)> {
    let ((INT, &[device]), (STRING, name)) = (property(route, ROUTE_DEVICE)?, property(route, ROUTE_NAME)?) else {
        return None;
    };
    let name = std::ffi::CStr::from_bytes_until_nul(bytemuck::cast_slice(name)).ok()?;
    Some((device, name.to_string_lossy().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Silent outputs have no card, so the tests on a server never see a route.
    #[test]
    fn a_route_is_read_whole_or_not_at_all() {
        let name: Vec<u32> = bytemuck::pod_collect_to_vec(b"analog-output-headphones\0");
        let device = [1, 0, 4, INT, 7, 0, 9];
        let pod = object(
            0x40009,
            PARAM_ROUTE,
            &[(1, INT, &[2]), (ROUTE_DEVICE, CHOICE, &device), (ROUTE_NAME, STRING, &name)],
        );
        assert_eq!(route(&pod), Some((7, "analog-output-headphones".into())));
        assert!((0..pod.len() - 1).all(|length| route(&pod[..length]).is_none()));
    }
}
