//! Listing devices and choosing one, on a calling thread, within a bounded time.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::census::{Access, DeviceList, Direction, Endpoint, Native};
use super::watcher::{self, Subscription};
use super::{cards, threads, wave};
use crate::settings::{self, Driver};
use ferral_dsp::pcm::Channels;

/// The longest that a call waits for all drivers together.
const PATIENCE: Duration = Duration::from_millis(2400);

/// Which of a driver's devices is played on, as they come and go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    /// Whichever is the default.
    Default,
    /// The one of this id while it is there, and otherwise the default.
    Preferred(String),
    /// The one of this id, or none.
    Only(String),
}

impl Route {
    pub fn pick<'a>(&self, endpoints: &'a [Endpoint]) -> Option<&'a Endpoint> {
        let with = |id: &str| endpoints.iter().find(|endpoint| endpoint.id == id);
        match self {
            Self::Default => endpoints.first(),
            Self::Preferred(id) => with(id).or(endpoints.first()),
            Self::Only(id) => with(id),
        }
    }
}

/// A device that was asked for and found.
#[derive(Clone)]
pub struct DeviceChoice {
    pub(super) direction: Direction,
    pub(super) route: Route,
    pub(super) endpoint: Endpoint,
    pub native: Native,
}

impl DeviceChoice {
    pub fn name(&self) -> &str {
        &self.endpoint.name
    }

    pub(super) fn is_at(&self, endpoint: &Endpoint) -> bool {
        (self.endpoint.driver, &self.endpoint.id) == (endpoint.driver, &endpoint.id)
    }
}

/// The devices of the first driver that has any, or what was wrong with each.
fn first_census(direction: Direction, deadline: Instant) -> Result<Arc<DeviceList>, String> {
    let mut faults = Vec::new();
    for &driver in settings::settings().driver_order() {
        let survey = match driver {
            Driver::Null => Ok(DeviceList::only(driver, "No Output").into()),
            Driver::Wave => wave::path().map(|_| DeviceList::only(driver, "Wave File Writer").into()),
            _ => watcher::survey(driver, deadline),
        };
        match survey {
            Ok(census) if !census.of(direction).is_empty() => return Ok(census),
            Ok(_) => faults.push(format!("{driver:?}: no devices")),
            Err(fault) => faults.push(format!("{driver:?}: {fault}")),
        }
    }
    Err(if faults.is_empty() { "the `drivers` setting leaves no driver".into() } else { faults.join("; ") })
}

/// The devices that `choose` would choose from.
pub fn list(direction: Direction) -> Arc<DeviceList> {
    first_census(direction, Instant::now() + PATIENCE).unwrap_or_default()
}

/// Finds a device by its name, or else the default. `held` is one that the caller has open, and that may refuse to be
/// opened twice.
pub fn choose(direction: Direction, name: Option<&str>, held: Option<&DeviceChoice>) -> Result<DeviceChoice, String> {
    let deadline = Instant::now() + PATIENCE;
    let census = first_census(direction, deadline)?;
    let endpoints = census.of(direction);
    let place = name.map_or(Some(0), |name| endpoints.iter().position(|endpoint| endpoint.name == name));
    let place = place.ok_or_else(|| format!("the devices are {:?}", census.names(direction)))?;
    let endpoint = endpoints[place].clone();
    let route = match (name, place) {
        (None, _) => Route::Default,
        (Some(_), 0) => Route::Preferred(endpoint.id.clone()),
        (Some(_), _) => Route::Only(endpoint.id.clone()),
    };
    let held = held.filter(|held| held.is_at(&endpoint)).map(|held| held.native);
    let native = match (endpoint.access.clone(), held) {
        (Access::Clock, _) => Native { rate: 48_000, channels: Channels::Stereo, headphones: false },
        (Access::Card(_), Some(native)) if endpoint.driver == Driver::Alsa => native,
        (Access::Card(device), _) => threads::by(deadline, move || cards::probe(&device, direction))??,
        #[cfg(all(unix, not(target_vendor = "apple")))]
        (Access::Pulse(node), _) => node.native,
    };
    if endpoint.driver == Driver::Wave {
        wave::check_access()?;
    }
    Ok(DeviceChoice { direction, route, endpoint, native })
}

/// Whether any driver that may be used reaches hardware.
pub fn devices_can_change() -> bool {
    hardware_drivers().next().is_some()
}

fn hardware_drivers() -> impl Iterator<Item = Driver> {
    settings::settings().driver_order().iter().copied().filter(|driver| Driver::USUAL.contains(driver))
}

/// Calls `report` with the devices before and after each survey of the driver in use. It has a thread of its own, so
/// it may list and open devices.
pub fn changes(report: fn(&DeviceList, &DeviceList)) -> Option<Subscription> {
    let mut before = list(Direction::Output);
    let in_use = before.of(Direction::Output).first().map(|endpoint| endpoint.driver);
    let driver = hardware_drivers().find(|&driver| in_use.is_none_or(|in_use| in_use == driver))?;
    let (outbox, surveys) = mpsc::channel::<Arc<DeviceList>>();
    let reporter = threads::spawn("changes", move || {
        for now in surveys {
            report(&before, &now);
            before = now;
        }
    });
    reporter
        .and_then(|()| Subscription::new(driver, move |survey| _ = outbox.send(survey.clone().unwrap_or_default())))
        .ok()
}
