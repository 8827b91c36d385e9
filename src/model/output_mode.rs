//! `ALC_SOFT_HRTF` and `ALC_SOFT_output_mode`: from what the program and the user ask for to a layout. Runs on
//! calling threads.

use super::output::SPEAKERS;
use super::value::{Choice, FLAG};
use super::{Attributes, DeviceHandle, Result};
use crate::abi::*;
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::Layout;
use ferral_io::hrtf::HrtfList;
use ferral_io::settings::{self, StereoEncoding};
use std::ffi::CStr;

const STEREO_MODES: Choice<StereoEncoding> = Choice(&[
    (ALC_STEREO_BASIC_SOFT, StereoEncoding::Basic),
    (ALC_STEREO_UHJ_SOFT, StereoEncoding::Uhj),
    (ALC_STEREO_HRTF_SOFT, StereoEncoding::Hrtf),
]);

/// The values of a program's attributes, as it gave them.
pub struct Wish {
    hrtf: Option<ALCint>,
    head: Option<ALCint>,
    mode: Option<ALCint>,
}

/// What a program is told of HRTF.
#[derive(Clone, Copy, Debug)]
pub struct HrtfStatus {
    pub status: ALCenum,
    /// The name of the head in use, or nothing.
    pub head: &'static CStr,
}

impl HrtfStatus {
    pub const OFF: Self = Self { status: ALC_HRTF_DISABLED_SOFT, head: c"" };
}

impl Wish {
    pub fn of(asked: &Attributes) -> Self {
        if settings::settings().force_hrtf == Some(true) {
            return Self { hrtf: Some(ALC_TRUE), head: asked.hrtf_id, mode: None };
        }
        Self { hrtf: asked.hrtf, head: asked.hrtf_id, mode: asked.output_mode }
    }

    fn stereo_mode(&self) -> Option<StereoEncoding> {
        STEREO_MODES.meaning(self.mode?)
    }

    /// The program's own choice comes first, and then the user's settings.
    fn encoding(&self) -> Option<StereoEncoding> {
        let settings = settings::settings();
        let switched = |on| if on { StereoEncoding::Hrtf } else { StereoEncoding::Basic };
        let usual = settings.stereo_encoding.or(settings.hrtf.map(switched));
        self.stereo_mode().or(match self.hrtf.and_then(|flag| FLAG.meaning(flag)) {
            Some(true) => Some(StereoEncoding::Hrtf),
            Some(false) => usual.filter(|usual| *usual == StereoEncoding::Uhj).or(Some(StereoEncoding::Basic)),
            _ => usual,
        })
    }

    /// The channels to ask a real device for, if it matters.
    pub fn channels(&self) -> Option<Channels> {
        let needs_two = self.stereo_mode().is_some() || self.encoding().is_some_and(|way| way != StereoEncoding::Basic);
        self.mode.and_then(|mode| SPEAKERS.meaning(mode)).or(needs_two.then_some(Channels::Stereo))
    }

    /// What comes of the wish on an output that has `channels`, and is or is not known to be `headphones`.
    pub fn grant(&self, channels: Channels, headphones: bool, heads: &HrtfList) -> (Layout, HrtfStatus) {
        let detected = (headphones && channels == Channels::Stereo).then_some(StereoEncoding::Hrtf);
        match (self.encoding().or(detected), channels) {
            (Some(StereoEncoding::Hrtf), Channels::Stereo) => {
                let (name, head) = heads.load(self.head.and_then(|index| index.try_into().ok()).unwrap_or(0));
                log::info!("HRTF is on, with the head {name:?}");
                (Layout::Headphones(head), HrtfStatus { status: ALC_HRTF_ENABLED_SOFT, head: lasting(&name) })
            }
            (Some(StereoEncoding::Hrtf), _) => {
                log::warn!("HRTF needs stereo output, and this is {channels:?}");
                (Layout::Channels(channels), HrtfStatus { status: ALC_HRTF_UNSUPPORTED_FORMAT_SOFT, ..HrtfStatus::OFF })
            }
            (Some(StereoEncoding::Uhj), Channels::Stereo) => (Layout::Channels(Channels::Uhj(2)), HrtfStatus::OFF),
            _ => (Layout::Channels(channels), HrtfStatus::OFF),
        }
    }
}

fn lasting(name: &str) -> &'static CStr {
    CStr::from_bytes_until_nul(super::strings::kept(format!("{name}\0").into_bytes())).expect("it has a terminator")
}

/// The `ALC_OUTPUT_MODE_SOFT` of a layout.
pub fn mode_of(layout: &Layout) -> ALCenum {
    match layout {
        Layout::Headphones(_) => ALC_STEREO_HRTF_SOFT,
        Layout::Channels(Channels::Stereo) => ALC_STEREO_BASIC_SOFT,
        Layout::Channels(Channels::Uhj(_)) => ALC_STEREO_UHJ_SOFT,
        Layout::Channels(channels) => SPEAKERS.name(*channels).unwrap_or(ALC_ANY_SOFT),
    }
}

impl DeviceHandle {
    /// Lists the heads afresh. The files are read outside the mutex, which the mixer wants.
    pub(super) fn list_heads(self) {
        if self.visit(|_| ()).is_some() {
            let heads = HrtfList::find();
            self.visit(|device| device.heads = heads);
        }
    }

    /// `alcGetStringiSOFT`.
    pub fn listed_string(self, list: ALCenum, index: ALCsizei) -> Result<&'static CStr> {
        // A program may ask without having counted them.
        if list == ALC_HRTF_SPECIFIER_SOFT && self.visit(|device| device.heads.count()) == Some(0) {
            self.list_heads();
        }
        self.with(|device| {
            if list != ALC_HRTF_SPECIFIER_SOFT {
                return refuse!(ALC_INVALID_ENUM, "there is no list of strings {list:#06x}");
            }
            match index.try_into().ok().and_then(|index| device.heads.name(index)) {
                Some(name) => Ok(lasting(name)),
                None => refuse!(ALC_INVALID_VALUE, "there is no head {index}"),
            }
        })
    }
}
