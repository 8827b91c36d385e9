//! Asking a driver what devices it has. This can block, so it runs on the driver's watcher.

use std::time::Instant;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{DeviceId, ErrorKind, SupportedStreamConfig};

use crate::config::{self, Driver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Output,
    Input,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Output, Self::Input];

    /// The format that a device prefers. On ALSA this opens it.
    pub(super) fn native(self, device: &cpal::Device) -> Result<SupportedStreamConfig, cpal::Error> {
        match self {
            Self::Output => device.default_output_config(),
            Self::Input => device.default_input_config(),
        }
    }
}

/// A device of the system.
#[derive(Clone)]
pub struct Endpoint {
    pub driver: Driver,
    /// What tells it from the driver's other devices, also after a restart.
    pub id: String,
    /// What users know it by.
    pub name: String,
    /// `None` for the drivers that play to nothing or to a file.
    pub device: Option<cpal::Device>,
}

/// A driver's devices in each direction, the default first.
#[derive(Default)]
pub struct Census([Vec<Endpoint>; 2]);

impl Census {
    /// The one output of a driver that needs no hardware.
    pub(super) fn only(driver: Driver, name: &str) -> Self {
        Self([vec![Endpoint { driver, id: name.into(), name: name.into(), device: None }], Vec::new()])
    }

    pub(super) fn of(&self, direction: Direction) -> &[Endpoint] {
        &self.0[direction as usize]
    }

    pub fn names(&self, direction: Direction) -> Vec<&str> {
        self.of(direction).iter().map(|endpoint| &*endpoint.name).collect()
    }
}

/// The process's one connection to a driver. cpal never ends the thread of one that still works, so it is kept.
pub struct Connection {
    driver: Driver,
    host: Option<cpal::Host>,
    /// When attempts to connect began to get no answer, and the earliest time for the next.
    unanswered: Option<(Instant, Instant)>,
}

impl Connection {
    pub fn new(driver: Driver) -> Self {
        Self { driver, host: None, unanswered: None }
    }

    pub fn census(&mut self) -> Result<Census, String> {
        match self.host.as_ref().map(|host| take(self.driver, host)) {
            Some(Err(error)) if error.kind() == ErrorKind::StreamInvalidated => self.host = None,
            Some(census) => return census.map_err(|error| error.to_string()),
            None => {}
        }
        let host = self.connect()?;
        take(self.driver, self.host.insert(host)).map_err(|error| error.to_string())
    }

    fn connect(&mut self) -> Result<cpal::Host, String> {
        let began = Instant::now();
        if self.unanswered.is_some_and(|(_, next)| began < next) {
            return Err("no answer".into());
        }
        let name = if self.driver == Driver::Pulse { "PulseAudio".into() } else { format!("{:?}", self.driver) };
        let host = name.parse().and_then(cpal::host_from_id);
        // Each attempt that times out strands a thread until the server wakes, so they grow ever rarer.
        let since = self.unanswered.map_or(began, |(since, _)| since);
        let timed_out = host.is_err() && began.elapsed().as_secs() >= 1;
        self.unanswered = timed_out.then(|| (since, Instant::now() + since.elapsed() / 10));
        host.map_err(|error| error.to_string())
    }
}

fn take(driver: Driver, host: &cpal::Host) -> Result<Census, cpal::Error> {
    let devices: Vec<_> = host.devices()?.collect();
    Ok(Census(Direction::BOTH.map(|direction| {
        let mut endpoints = Vec::new();
        for device in &devices {
            let fits = if direction == Direction::Output { device.supports_output() } else { device.supports_input() };
            let endpoint = fits.then(|| describe(driver, device, &endpoints)).flatten();
            endpoints.extend(endpoint.filter(|endpoint| driver != Driver::Alsa || is_alsa_card(&endpoint.id)));
        }
        let default = default_of(driver, host, direction).and_then(|device| describe(driver, &device, &[]));
        if let Some(default) = default {
            match endpoints.iter().position(|endpoint| endpoint.id == default.id) {
                Some(place) => endpoints[..=place].rotate_right(1),
                // ALSA names a default even where there is nothing to play on.
                None if endpoints.is_empty() && !opens(&default, direction) => {}
                None => endpoints.insert(0, default),
            }
        }
        endpoints
    })))
}

/// Names a device differently from `others`.
fn describe(driver: Driver, device: &cpal::Device, others: &[Endpoint]) -> Option<Endpoint> {
    let plain = device.description().ok()?.name().replace('\0', "");
    let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain} #{number}")));
    let name = names.find(|name| !name.is_empty() && others.iter().all(|other| other.name != *name))?;
    Some(Endpoint { driver, id: device.id().ok()?.id().into(), name, device: Some(device.clone()) })
}

/// ALSA lists plug-ins as devices, and each card in many guises. This one takes any format, and is always there.
fn is_alsa_card(id: &str) -> bool {
    id.strip_prefix("plughw:CARD=").is_some_and(|card| card.starts_with(|first: char| first.is_ascii_digit()))
}

fn default_of(driver: Driver, host: &cpal::Host, direction: Direction) -> Option<cpal::Device> {
    let settings = config::settings();
    let chosen = if direction == Direction::Output { &settings.alsa_output } else { &settings.alsa_input };
    let chosen = chosen.as_ref().filter(|_| driver == Driver::Alsa);
    chosen.and_then(|id| host.device_by_id(&DeviceId::new(host.id(), id))).or_else(|| match direction {
        Direction::Output => host.default_output_device(),
        Direction::Input => host.default_input_device(),
    })
}

fn opens(endpoint: &Endpoint, direction: Direction) -> bool {
    let failure = endpoint.device.as_ref().and_then(|device| direction.native(device).err());
    failure.is_none_or(|error| error.kind() == ErrorKind::DeviceBusy)
}
