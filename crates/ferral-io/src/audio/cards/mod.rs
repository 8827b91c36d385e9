//! ALSA, WASAPI and CoreAudio, through cpal. Any of this can block, so it runs on watchers, holders and probes.

mod negotiate;
mod stream;

use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{DeviceId, DeviceType, ErrorKind, SupportedStreamConfig};
use once_cell::sync::OnceCell;

#[cfg(test)]
pub use negotiate::speaker_order;
pub use stream::run;

use super::census::{Access, DeviceList, Direction, Endpoint, Native};
use super::watcher::Registrar;
use crate::settings::{self, Driver};
use ferral_dsp::pcm::Channels;

pub struct Cards(pub Driver);

impl Registrar for Cards {
    fn census(&mut self) -> Result<DeviceList, String> {
        // Kept for good: with the last one cpal frees ALSA's configuration, which the program may be using.
        static HOST: OnceCell<cpal::Host> = OnceCell::new();
        let host = HOST.get_or_try_init(|| format!("{:?}", self.0).parse().and_then(cpal::host_from_id));
        host.and_then(|host| self.take(host)).map_err(|error| error.to_string())
    }

    /// cpal reports no changes. ALSA reads its files anew for each list, and has no default to follow.
    fn rest(&mut self, _: Box<dyn Fn() + Send>) -> Duration {
        Duration::from_secs(if self.0 == Driver::Alsa { 3 } else { 1 })
    }
}

impl Cards {
    fn take(&self, host: &cpal::Host) -> Result<DeviceList, cpal::Error> {
        let (mut census, devices) = (DeviceList::default(), host.devices()?.collect::<Vec<_>>());
        for direction in [Direction::Output, Direction::Input] {
            let fits = if direction == Direction::Output {
                cpal::Device::supports_output
            } else {
                DeviceTrait::supports_input
            };
            let endpoints = devices.iter().filter(|device| fits(device)).filter_map(|device| self.describe(device));
            let mut endpoints: Vec<_> =
                endpoints.filter(|found| self.0 != Driver::Alsa || is_alsa_card(&found.id)).collect();
            // ALSA names a default even where there is nothing to play on.
            let default =
                self.default(host, direction).filter(|device| !endpoints.is_empty() || opens(device, direction));
            let default = default.and_then(|device| self.describe(&device));
            let id = default.as_ref().map(|default| default.id.clone());
            endpoints.extend(default.filter(|default| endpoints.iter().all(|listed| listed.id != default.id)));
            census.set(direction, endpoints, id.as_deref());
        }
        Ok(census)
    }

    fn describe(&self, device: &cpal::Device) -> Option<Endpoint> {
        let (id, name) = (device.id().ok()?.id().into(), device.description().ok()?.name().into());
        Some(Endpoint { driver: self.0, id, name, access: Access::Card(device.clone()) })
    }

    fn default(&self, host: &cpal::Host, direction: Direction) -> Option<cpal::Device> {
        let settings = settings::settings();
        let chosen = if direction == Direction::Output { &settings.alsa_output } else { &settings.alsa_input };
        let chosen = chosen.as_ref().filter(|_| self.0 == Driver::Alsa);
        chosen.and_then(|id| host.device_by_id(&DeviceId::new(host.id(), id))).or_else(|| match direction {
            Direction::Output => host.default_output_device(),
            Direction::Input => host.default_input_device(),
        })
    }
}

/// ALSA lists plug-ins as devices, and each card in many guises. This one takes any format, and is always there.
fn is_alsa_card(id: &str) -> bool {
    id.strip_prefix("plughw:CARD=").is_some_and(|card| card.starts_with(|first: char| first.is_ascii_digit()))
}

/// On ALSA this opens the device.
fn preferred(device: &cpal::Device, direction: Direction) -> Result<SupportedStreamConfig, cpal::Error> {
    match direction {
        Direction::Output => device.default_output_config(),
        Direction::Input => device.default_input_config(),
    }
}

fn opens(device: &cpal::Device, direction: Direction) -> bool {
    preferred(device, direction).err().is_none_or(|error| error.kind() == ErrorKind::DeviceBusy)
}

pub fn probe(device: &cpal::Device, direction: Direction) -> Result<Native, String> {
    let config = preferred(device, direction).map_err(|error| error.to_string())?;
    let channels = match config.channels() {
        1 => Channels::Mono,
        4 | 5 => Channels::Quad,
        6 => Channels::Surround51,
        7 => Channels::Surround61,
        8 => Channels::Surround71,
        // More than eight are an interface's sockets rather than a ring of speakers.
        _ => Channels::Stereo,
    };
    let kind = device.description().map(|description| description.device_type());
    let headphones = matches!(kind, Ok(DeviceType::Headphones | DeviceType::Headset));
    Ok(Native { rate: config.sample_rate(), channels, headphones })
}
