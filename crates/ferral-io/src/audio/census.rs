//! What devices a driver has. Plain data, made on the driver's watcher and read on any thread.

use crate::settings::Driver;
use ferral_dsp::pcm::Channels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Output,
    Input,
}

/// What a device is best fed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Native {
    pub rate: u32,
    pub channels: Channels,
    pub headphones: bool,
}

/// How a device is reached.
#[derive(Clone)]
pub enum Access {
    /// It is only a clock: it plays to nothing, or to a file.
    Clock,
    Card(cpal::Device),
    #[cfg(all(unix, not(target_vendor = "apple")))]
    Pulse(super::pulse::Node),
}

/// A device of the system.
#[derive(Clone)]
pub struct Endpoint {
    pub driver: Driver,
    /// What tells it from the driver's other devices, also after a restart.
    pub id: String,
    /// What users know it by.
    pub name: String,
    pub access: Access,
}

/// A driver's devices in each direction, the default first.
#[derive(Default)]
pub struct DeviceList([Vec<Endpoint>; 2]);

impl DeviceList {
    /// The one output of a driver that needs no hardware.
    pub(super) fn only(driver: Driver, name: &str) -> Self {
        Self([vec![Endpoint { driver, id: name.into(), name: name.into(), access: Access::Clock }], Vec::new()])
    }

    /// Takes the devices of a direction, gives each a name of its own, and puts the one of the default's id first.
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
        self.0[direction as usize] = endpoints;
    }

    pub(super) fn of(&self, direction: Direction) -> &[Endpoint] {
        &self.0[direction as usize]
    }

    pub fn names(&self, direction: Direction) -> Vec<&str> {
        self.of(direction).iter().map(|endpoint| &*endpoint.name).collect()
    }
}
