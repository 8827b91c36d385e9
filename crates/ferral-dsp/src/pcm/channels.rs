//! What the channels of a frame stand for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    FrontLeft,
    FrontRight,
    FrontCenter,
    Lfe,
    BackLeft,
    BackRight,
    BackCenter,
    SideLeft,
    SideRight,
    TopFrontLeft,
    TopFrontRight,
    TopBackLeft,
    TopBackRight,
}

impl Speaker {
    /// The bit of each in the channel mask of a WAV file, which stores its channels in this order.
    pub const WAV_BITS: [(u32, Self); 13] = [
        (0x1, Self::FrontLeft),
        (0x2, Self::FrontRight),
        (0x4, Self::FrontCenter),
        (0x8, Self::Lfe),
        (0x10, Self::BackLeft),
        (0x20, Self::BackRight),
        (0x100, Self::BackCenter),
        (0x200, Self::SideLeft),
        (0x400, Self::SideRight),
        (0x1000, Self::TopFrontLeft),
        (0x4000, Self::TopFrontRight),
        (0x8000, Self::TopBackLeft),
        (0x20000, Self::TopBackRight),
    ];

    pub const fn is_top(self) -> bool {
        matches!(self, Self::TopFrontLeft | Self::TopFrontRight | Self::TopBackLeft | Self::TopBackRight)
    }

    /// Tools disagree on whether a lone surround pair is at the back or at the sides. Others have only one name.
    pub const fn other_name(self) -> Self {
        match self {
            Self::BackLeft => Self::SideLeft,
            Self::BackRight => Self::SideRight,
            Self::SideLeft => Self::BackLeft,
            Self::SideRight => Self::BackRight,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbisonicOrdering {
    FuMa,
    Acn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbisonicScaling {
    FuMa,
    Sn3d,
    N3d,
}

/// The form of a B-format signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ambisonics {
    pub order: u8,
    /// Whether it has height.
    pub periphonic: bool,
    pub ordering: AmbisonicOrdering,
    pub scaling: AmbisonicScaling,
}

impl Ambisonics {
    pub const MOST_FUMA_ORDER: u8 = 3;

    /// False if it goes past the order at which FuMa's ordering and scaling stop.
    pub fn is_defined(&self) -> bool {
        self.order <= Self::MOST_FUMA_ORDER
            || self.ordering != AmbisonicOrdering::FuMa && self.scaling != AmbisonicScaling::FuMa
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Mono,
    Stereo,
    Rear,
    Quad,
    Surround51,
    Surround61,
    Surround71,
    /// 7.1 with four speakers above. OpenAL has no buffers of it.
    Surround714,
    /// 3D7.1, an octahedron of speakers and a centre one, which is wired as 7.1. The "back left" channel feeds a speaker
    /// high behind, and the "back right" one a speaker low in front. OpenAL has no buffers of it.
    Surround3d71,
    Ambisonic(Ambisonics),
    /// UHJ of two, three or four channels.
    Uhj(u8),
}

impl Channels {
    /// The speaker of each channel, in OpenAL's order. Encoded sound fields have none.
    pub const fn speakers(self) -> &'static [Speaker] {
        use Speaker::*;
        match self {
            Self::Mono => &[FrontCenter],
            Self::Stereo => &[FrontLeft, FrontRight],
            Self::Rear => &[BackLeft, BackRight],
            Self::Quad => &[FrontLeft, FrontRight, BackLeft, BackRight],
            Self::Surround51 => &[FrontLeft, FrontRight, FrontCenter, Lfe, SideLeft, SideRight],
            Self::Surround61 => &[FrontLeft, FrontRight, FrontCenter, Lfe, BackCenter, SideLeft, SideRight],
            Self::Surround71 | Self::Surround3d71 => {
                &[FrontLeft, FrontRight, FrontCenter, Lfe, BackLeft, BackRight, SideLeft, SideRight]
            }
            Self::Surround714 => &[
                FrontLeft,
                FrontRight,
                FrontCenter,
                Lfe,
                BackLeft,
                BackRight,
                SideLeft,
                SideRight,
                TopFrontLeft,
                TopFrontRight,
                TopBackLeft,
                TopBackRight,
            ],
            Self::Ambisonic(_) | Self::Uhj(_) => &[],
        }
    }

    /// The channel that feeds a speaker.
    pub fn index_of(self, speaker: Speaker) -> Option<usize> {
        self.speakers().iter().position(|own| *own == speaker)
    }

    pub const fn count(self) -> usize {
        match self {
            Self::Ambisonic(Ambisonics { order, periphonic: true, .. }) => (order as usize + 1).pow(2),
            Self::Ambisonic(Ambisonics { order, .. }) => 2 * order as usize + 1,
            Self::Uhj(count) => count as usize,
            _ => self.speakers().len(),
        }
    }
}
