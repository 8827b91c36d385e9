//! Which device a stream belongs on, as devices come and go, the default changes, and servers move streams.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::choice::DeviceChoice;
use super::devices::{DeviceList, Direction, Endpoint};

/// PulseAudio takes the streams of the old default along to the new one, even those that asked for it by name. A move
/// to the default this soon after its change is taken for that, and any other for the user's wish.
const DRAG_WINDOW: Duration = Duration::from_secs(1);

/// What the program asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceRoute {
    /// Whichever device is the default.
    Default,
    /// The one of this id while it is there, and otherwise the default.
    Preferred(String),
    /// The one of this id, or none.
    Only(String),
}

impl DeviceRoute {
    /// The route of a program that has opened the device `id`, by its name or as the default.
    pub fn new(devices: &DeviceList, direction: Direction, id: &str, is_named: bool) -> Self {
        let is_default = devices.of(direction).first().is_some_and(|default| default.id == id);
        // Nobody expects another microphone to listen in place of the one that they chose.
        let has_no_substitute = devices.forbids_moves || direction == Direction::Input && !is_default;
        if is_named && has_no_substitute {
            Self::Only(id.into())
        } else if is_named || devices.forbids_moves {
            Self::Preferred(id.into())
        } else {
            Self::Default
        }
    }

    fn pick<'a>(&self, devices: &'a DeviceList, direction: Direction) -> Option<&'a Endpoint> {
        let default = devices.of(direction).first();
        match self {
            Self::Default => default,
            Self::Preferred(id) => devices.find(direction, id).or(default),
            Self::Only(id) => devices.find(direction, id),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutingVerdict {
    /// The stream is where it belongs.
    Stay,
    /// A new stream is needed, on the choice's endpoint.
    Reopen,
    /// The route leads to no device.
    Nowhere,
}

#[derive(Default)]
pub struct DeviceRouter {
    default_changed_at: Option<Instant>,
}

impl DeviceRouter {
    pub fn take_list(&mut self, choice: &mut DeviceChoice, devices: Arc<DeviceList>, now: Instant) {
        let default_of = |devices: &DeviceList| devices.of(choice.direction).first().map(|default| default.id.clone());
        if default_of(&choice.devices) != default_of(&devices) {
            self.default_changed_at = Some(now);
        }
        choice.devices = devices;
    }

    /// Brings the choice up to date with its list, and with the device that the stream says it is `placed_on`.
    pub fn route(&self, choice: &mut DeviceChoice, placed_on: Option<&str>, now: Instant) -> RoutingVerdict {
        let devices = Arc::clone(&choice.devices);
        let Some(target) = choice.route.pick(&devices, choice.direction) else {
            choice.target = None;
            return RoutingVerdict::Nowhere;
        };
        let old_target = choice.target.replace((target.id.clone(), target.serial));
        let is_new_target = old_target != choice.target;
        // The same id with another serial: the device has gone and come back, and no stream outlives that.
        let was_made_anew = is_new_target && old_target.is_some_and(|(id, _)| id == target.id);

        let in_use = devices.find(choice.direction, placed_on.unwrap_or(&choice.endpoint.id));
        let was_dragged = choice.route != DeviceRoute::Default
            && self.default_changed_at.is_some_and(|changed| now < changed + DRAG_WINDOW)
            && in_use.is_some_and(|in_use| in_use.id == devices.of(choice.direction)[0].id);
        let (endpoint, verdict) = match in_use {
            Some(in_use) if in_use.id == target.id && !was_made_anew => (in_use, RoutingVerdict::Stay),
            // The user has moved the stream, which stands until the route leads somewhere new.
            Some(in_use) if !is_new_target && !was_dragged => (in_use, RoutingVerdict::Stay),
            // Its device is newer than the list, or has just gone. More news is on its way.
            None if placed_on.is_some() && !is_new_target => return RoutingVerdict::Stay,
            _ => (target, RoutingVerdict::Reopen),
        };
        // What a probe has found holds for as long as the device stays the same.
        let probed = choice.endpoint.native.filter(|_| choice.endpoint.id == endpoint.id);
        choice.endpoint = Endpoint { native: endpoint.native.or(probed), ..endpoint.clone() };
        choice.native = choice.endpoint.native.unwrap_or(choice.native);
        verdict
    }
}

#[cfg(test)]
mod tests {
    use super::RoutingVerdict::*;
    use super::*;
    use crate::audio::NativeFormat;
    use crate::audio::drivers::DriverId;

    struct RoutingScene {
        router: DeviceRouter,
        choice: DeviceChoice,
        now: Instant,
    }

    /// A letter for each device, the default first.
    fn list_of(letters: &str) -> Arc<DeviceList> {
        let mut devices = DeviceList::default();
        devices.set(Direction::Output, letters.chars().map(|id| Endpoint::new(id, id)).collect(), None);
        devices.into()
    }

    impl RoutingScene {
        fn opened(letters: &str, name: Option<&str>) -> Self {
            let (devices, direction, id) = (list_of(letters), Direction::Output, name.unwrap_or(&letters[..1]));
            let choice = DeviceChoice {
                driver: DriverId::named("null").unwrap(),
                direction,
                route: DeviceRoute::new(&devices, direction, id, name.is_some()),
                devices,
                target: Some((id.into(), 0)),
                endpoint: Endpoint::new(id, id),
                native: NativeFormat::stereo(48_000),
            };
            Self { router: DeviceRouter::default(), choice, now: Instant::now() }
        }

        fn see(&mut self, letters: &str, placed_on: &str) -> (RoutingVerdict, &str) {
            self.router.take_list(&mut self.choice, list_of(letters), self.now);
            (self.router.route(&mut self.choice, Some(placed_on), self.now), self.choice.name())
        }
    }

    #[test]
    fn a_move_by_the_user_stands_until_the_route_leads_elsewhere() {
        let mut scene = RoutingScene::opened("abc", None);
        assert_eq!(scene.see("abc", "b"), (Stay, "b"));
        assert!(!scene.choice.leaves_placing_to_server());
        assert_eq!(scene.see("abcd", "b"), (Stay, "b"));
        assert_eq!(scene.see("cabd", "b"), (Reopen, "c"));
        assert!(scene.choice.leaves_placing_to_server());
    }

    #[test]
    fn a_stream_that_is_dragged_to_a_new_default_goes_back_whichever_news_comes_first() {
        for first in [("ab", "b"), ("ba", "a")] {
            let mut scene = RoutingScene::opened("ab", Some("a"));
            assert_eq!(scene.see(first.0, first.1).0, Stay);
            assert_eq!(scene.see("ba", "b"), (Reopen, "a"));
            scene.now += 2 * DRAG_WINDOW;
            assert_eq!(scene.see("ba", "b"), (Stay, "b"));
        }
    }

    #[test]
    fn a_named_output_gives_way_and_comes_back() {
        let mut scene = RoutingScene::opened("ab", Some("b"));
        assert_eq!(scene.see("a", "b"), (Reopen, "a"));
        assert_eq!(scene.see("", "a").0, Nowhere);
        assert_eq!(scene.see("ab", "a"), (Reopen, "b"));
    }
}
