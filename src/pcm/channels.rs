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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Mono,
    Stereo,
    Rear,
    Quad,
    Surround51,
    Surround61,
    Surround71,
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
            Self::Surround71 => &[FrontLeft, FrontRight, FrontCenter, Lfe, BackLeft, BackRight, SideLeft, SideRight],
            Self::Ambisonic(_) | Self::Uhj(_) => &[],
        }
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
