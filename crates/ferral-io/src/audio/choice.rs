//! Listing devices and choosing one, on a calling thread, within a bounded time.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use super::drivers::DriverId;
use super::routing::DeviceRoute;
use super::threads;
use super::watcher::{self, DeviceSubscription};
use crate::settings;

/// The longest that a call waits for all drivers together.
const TOTAL_TIMEOUT: Duration = Duration::from_millis(2400);

/// A device that was asked for and found.
#[derive(Clone)]
pub struct DeviceChoice {
    pub(super) driver: DriverId,
    pub(super) direction: Direction,
    /// The driver's devices, when they were last listed.
    pub(super) devices: Arc<DeviceList>,
    pub(super) route: DeviceRoute,
    /// The id and serial of the device that the route last led to.
    pub(super) target: Option<(String, u64)>,
    /// The device in use. It differs from the target if the user or the server has moved the stream.
    pub(super) endpoint: Endpoint,
    pub native: NativeFormat,
}

impl DeviceChoice {
    pub fn name(&self) -> &str {
        &self.endpoint.name
    }

    pub(super) fn is_same_device(&self, other: &Self) -> bool {
        self.driver == other.driver && self.endpoint.id == other.endpoint.id
    }

    /// Whether a new stream should name no device, so that a server can put it where the user last had this program.
    pub(super) fn leaves_placing_to_server(&self) -> bool {
        self.route == DeviceRoute::Default && self.target.as_ref().is_some_and(|(id, _)| *id == self.endpoint.id)
    }
}

/// The drivers to try, in order. Unless the user has given an order, one that they have configured comes first.
/// Every listing and opening starts here, on a calling thread, so this is where drivers read the environment.
fn driver_order() -> Vec<DriverId> {
    let settings = settings::settings();
    let mut order = settings.driver_order();
    order.iter().for_each(|driver| (driver.row().read_environment)());
    if settings.drivers.is_none() {
        order.sort_by_cached_key(|driver| !(driver.row().is_configured)());
    }
    order
}

/// The first driver that has any devices, with those; or what was wrong with each.
fn first_with_devices(direction: Direction, deadline: Instant) -> Result<(DriverId, Arc<DeviceList>), String> {
    let mut faults = Vec::new();
    for driver in driver_order() {
        let devices = match driver.has_hardware() {
            true => watcher::list_now(driver, deadline),
            false => driver.load().and_then(|mut loaded| loaded.devices()).map(Arc::new),
        };
        match devices {
            Ok(devices) if !devices.of(direction).is_empty() => return Ok((driver, devices)),
            Ok(_) => faults.push(format!("{driver:?}: no devices")),
            Err(fault) => faults.push(format!("{driver:?}: {fault}")),
        }
    }
    Err(if faults.is_empty() { "the `drivers` setting leaves no driver".into() } else { faults.join("; ") })
}

/// The devices that `choose` would choose from.
pub fn list(direction: Direction) -> Arc<DeviceList> {
    first_with_devices(direction, Instant::now() + TOTAL_TIMEOUT).map(|(_, devices)| devices).unwrap_or_default()
}

/// Finds a device by its name, or else the default. `held` is the one that the caller has open, if any.
pub fn choose(direction: Direction, name: Option<&str>, held: Option<&DeviceChoice>) -> Result<DeviceChoice, String> {
    let deadline = Instant::now() + TOTAL_TIMEOUT;
    let (driver, devices) = first_with_devices(direction, deadline)?;
    let endpoints = devices.of(direction);
    let place = name.map_or(Some(0), |name| endpoints.iter().position(|endpoint| endpoint.name == name));
    let place = place.ok_or_else(|| format!("the devices are {:?}", devices.names(direction)))?;
    let mut endpoint = endpoints[place].clone();
    let route = DeviceRoute::new(&devices, direction, &endpoint.id, name.is_some());
    let target = Some((endpoint.id.clone(), endpoint.serial));

    let held = held.filter(|held| held.driver == driver);
    // Reopening the default does not undo a move that the user has made in the volume mixer.
    if let Some(held) = held.filter(|held| name.is_none() && held.route == route && held.target == target) {
        endpoint = devices.find(direction, &held.endpoint.id).cloned().unwrap_or(endpoint);
    }
    let native = match endpoint.native {
        Some(native) => native,
        None => {
            let id = endpoint.id.clone();
            let probed = threads::with_deadline(deadline, move || driver.load()?.probe(&id, direction)).flatten();
            // A card that is open already may refuse to be opened again.
            probed.or_else(|fault| {
                held.filter(|held| held.endpoint.id == endpoint.id).map(|held| held.native).ok_or(fault)
            })?
        }
    };
    endpoint.native = Some(native);
    log::info!("the {driver:?} driver has {:?}, as {native:?}", endpoint.name);
    Ok(DeviceChoice { driver, direction, devices, route, target, endpoint, native })
}

/// Whether any driver that may be used reaches hardware.
pub fn devices_can_change() -> bool {
    driver_order().into_iter().any(DriverId::has_hardware)
}

/// Calls `report` with the devices before and after each listing by the driver in use. It has a thread of its own, so
/// it may list and open devices.
pub fn changes(report: fn(&DeviceList, &DeviceList)) -> Option<DeviceSubscription> {
    let (driver, mut before) = match first_with_devices(Direction::Output, Instant::now() + TOTAL_TIMEOUT) {
        Ok(in_use) => in_use,
        Err(_) => (driver_order().into_iter().find(|driver| driver.has_hardware())?, Arc::default()),
    };
    if !driver.has_hardware() {
        return None;
    }
    let (outbox, lists) = mpsc::channel::<Arc<DeviceList>>();
    let reporter = threads::spawn("changes", move || {
        for now in lists {
            report(&before, &now);
            before = now;
        }
    });
    reporter.ok()?;
    DeviceSubscription::new(driver, move |list| _ = outbox.send(list.clone().unwrap_or_default())).ok()
}
