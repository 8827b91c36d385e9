//! `ALC_SOFT_HRTF` and `ALC_SOFT_output_mode`: from what the program and the user ask for to a layout. Runs on
//! calling threads.

use super::heads::Heads;
use crate::abi::*;
use crate::config::{self, StereoEncoding};
use crate::pcm::Channels;
use crate::spatial::Layout;
use std::ffi::CStr;

/// Each output mode with its speakers, and its way of carrying direction if it names one.
const MODES: [(ALenum, Channels, Option<StereoEncoding>); 9] = [
    (ALC_MONO_SOFT, Channels::Mono, None),
    (ALC_STEREO_BASIC_SOFT, Channels::Stereo, Some(StereoEncoding::Basic)),
    (ALC_STEREO_UHJ_SOFT, Channels::Stereo, Some(StereoEncoding::Uhj)),
    (ALC_STEREO_HRTF_SOFT, Channels::Stereo, Some(StereoEncoding::Hrtf)),
    (ALC_STEREO_SOFT, Channels::Stereo, None),
    (ALC_QUAD_SOFT, Channels::Quad, None),
    (ALC_SURROUND_5_1_SOFT, Channels::Surround51, None),
    (ALC_SURROUND_6_1_SOFT, Channels::Surround61, None),
    (ALC_SURROUND_7_1_SOFT, Channels::Surround71, None),
];

/// The values of a program's attributes, as it gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wish {
    pub hrtf: Option<i32>,
    pub head: Option<i32>,
    pub mode: Option<i32>,
}

/// How an output carries direction, and what a program is told of it.
#[derive(Clone, Debug)]
pub struct OutputMode {
    pub layout: Layout,
    /// `ALC_HRTF_STATUS_SOFT`.
    pub status: ALenum,
    /// The name of the head in use, or nothing.
    pub head: &'static CStr,
}

impl Wish {
    fn named_mode(&self) -> Option<(Channels, Option<StereoEncoding>)> {
        MODES.iter().find(|(name, ..)| Some(*name) == self.mode).map(|&(_, channels, encoding)| (channels, encoding))
    }

    /// The program's own choice comes first, and then the user's settings.
    fn encoding(&self) -> Option<StereoEncoding> {
        let settings = config::settings();
        let switched = |on| if on { StereoEncoding::Hrtf } else { StereoEncoding::Basic };
        let usual = settings.stereo_encoding.or(settings.hrtf.map(switched));
        self.named_mode().and_then(|(_, encoding)| encoding).or(match self.hrtf {
            Some(1) => Some(StereoEncoding::Hrtf),
            Some(0) => usual.filter(|usual| *usual == StereoEncoding::Uhj).or(Some(StereoEncoding::Basic)),
            _ => usual,
        })
    }

    /// The channels to ask a real device for, if it matters.
    pub fn channels(&self) -> Option<Channels> {
        let needs_two = matches!(self.encoding(), Some(StereoEncoding::Hrtf | StereoEncoding::Uhj));
        self.named_mode().map(|(channels, _)| channels).or(needs_two.then_some(Channels::Stereo))
    }

    /// What comes of the wish on an output that has `channels`, and is or is not known to be `headphones`.
    pub fn grant(&self, channels: Channels, headphones: bool, heads: &Heads) -> OutputMode {
        let plain = |channels, status| OutputMode { layout: Layout::Channels(channels), status, head: c"" };
        let through_head = |status| {
            let (name, head) = heads.load(self.head.and_then(|index| index.try_into().ok()).unwrap_or(0));
            log::info!("HRTF is on, with the head {name:?}");
            OutputMode { layout: Layout::Headphones(head), status, head: name }
        };
        match (self.encoding(), channels) {
            (Some(StereoEncoding::Hrtf), Channels::Stereo) => through_head(ALC_HRTF_ENABLED_SOFT),
            (Some(StereoEncoding::Hrtf), _) => {
                log::warn!("HRTF needs stereo output, and this is {channels:?}");
                plain(channels, ALC_HRTF_UNSUPPORTED_FORMAT_SOFT)
            }
            (Some(StereoEncoding::Uhj), Channels::Stereo) => plain(Channels::Uhj(2), ALC_HRTF_DISABLED_SOFT),
            (None, Channels::Stereo) if headphones => through_head(ALC_HRTF_ENABLED_SOFT),
            _ => plain(channels, ALC_HRTF_DISABLED_SOFT),
        }
    }
}

impl OutputMode {
    pub fn has_hrtf(&self) -> bool {
        matches!(self.layout, Layout::Headphones(_))
    }

    /// `ALC_OUTPUT_MODE_SOFT`.
    pub fn name(&self) -> ALenum {
        match self.layout {
            Layout::Headphones(_) => ALC_STEREO_HRTF_SOFT,
            Layout::Channels(Channels::Uhj(_)) => ALC_STEREO_UHJ_SOFT,
            Layout::Channels(own) => MODES.iter().find(|mode| mode.1 == own).map_or(ALC_ANY_SOFT, |mode| mode.0),
        }
    }
}
