//! What devices a driver has. Plain data, made on the driver's watcher and read on any thread.

use ferral_dsp::pcm::{Channels, Speaker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Output,
    Input,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Output, Self::Input];
}

/// The format that a device plays or records without conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeFormat {
    pub rate: u32,
    pub channels: Channels,
    pub headphones: bool,
}

impl NativeFormat {
    pub(super) const fn stereo(rate: u32) -> Self {
        Self { rate, channels: Channels::Stereo, headphones: false }
    }
}

/// A device of the system.
#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    /// What tells it from the driver's other devices, also after a restart.
    pub id: String,
    /// Changes when the device goes and comes back, if the driver can tell.
    pub serial: u64,
    /// What users know it by.
    pub name: String,
    /// `None` if it takes `Driver::probe` to find out.
    pub native: Option<NativeFormat>,
    /// The speakers that the system says it has.
    pub speakers: Vec<Speaker>,
}

impl Endpoint {
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), ..Self::default() }
    }

    /// Adds the format of a device whose channels have labels. `None` stands for a label that is no known speaker.
    pub fn with_format(mut self, rate: u32, labels: &[Option<Speaker>], headphones: bool) -> Self {
        self.speakers = labels.iter().flatten().copied().collect();
        let fits = |layout: &Channels| {
            self.labels_for(*layout).all(|speaker| speaker == Speaker::Lfe || self.speakers.contains(&speaker))
        };
        let largest_first =
            [Channels::Surround714, Channels::Surround71, Channels::Surround61, Channels::Surround51, Channels::Quad];
        let plain = if labels.len() == 1 { Channels::Mono } else { Channels::Stereo };
        let channels = largest_first.into_iter().find(fits).unwrap_or(plain);
        Self { native: Some(NativeFormat { rate, channels, headphones }), ..self }
    }

    /// The label to give each channel of a stream. A lone surround pair is "side" on some devices and "back" on others.
    pub fn labels_for(&self, channels: Channels) -> impl Iterator<Item = Speaker> {
        channels.speakers().iter().map(move |&speaker| {
            let other = speaker.other_name();
            let is_free = !channels.speakers().contains(&other);
            if is_free && !self.speakers.contains(&speaker) && self.speakers.contains(&other) { other } else { speaker }
        })
    }
}

/// Whether a sound server's name for a port or a form factor stands for something worn on the head.
pub fn names_headphones(label: &str) -> bool {
    let label = label.to_lowercase();
    label.contains("headphone") || label.contains("headset")
}

/// A driver's devices in each direction, the default first.
#[derive(Debug, Default)]
pub struct DeviceList {
    endpoints: [Vec<Endpoint>; 2],
    /// Whether the user has forbidden streams to be moved from one of them to another.
    pub(super) forbids_moves: bool,
}

impl DeviceList {
    /// The list of a driver that has one output and no input.
    pub(super) fn single_output(endpoint: Endpoint) -> Self {
        Self { endpoints: [vec![endpoint], Vec::new()], forbids_moves: false }
    }

    /// Takes the devices of a direction, gives each a name of its own, and puts the one with the default's id first.
    pub(super) fn set(&mut self, direction: Direction, mut endpoints: Vec<Endpoint>, default: Option<&str>) {
        for index in 0..endpoints.len() {
            let plain = endpoints[index].name.replace('\0', "");
            let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain} #{number}")));
            let is_free =
                |name: &String| !name.is_empty() && endpoints[..index].iter().all(|other| other.name != *name);
            endpoints[index].name = names.find(is_free).unwrap_or_default();
        }
        if let Some(place) = endpoints.iter().position(|endpoint| Some(&*endpoint.id) == default) {
            endpoints[..=place].rotate_right(1);
        }
        self.endpoints[direction as usize] = endpoints;
    }

    pub(super) fn of(&self, direction: Direction) -> &[Endpoint] {
        &self.endpoints[direction as usize]
    }

    pub(super) fn find(&self, direction: Direction, id: &str) -> Option<&Endpoint> {
        self.of(direction).iter().find(|endpoint| endpoint.id == id)
    }

    pub fn names(&self, direction: Direction) -> Vec<&str> {
        self.of(direction).iter().map(|endpoint| &*endpoint.name).collect()
    }
}
