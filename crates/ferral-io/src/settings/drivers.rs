//! The list of drivers, as players write it for this library or for another.

use super::forms::{Form, items};
use crate::audio::drivers::DriverId;

pub struct DriverList;

impl Form for DriverList {
    type Value = Vec<DriverId>;

    fn parse(&self, text: &str) -> Option<Vec<DriverId>> {
        let (refused, wanted): (Vec<_>, Vec<_>) = items(text).partition(|name| name.starts_with('-'));
        let refused: Vec<_> = refused.iter().filter_map(|name| DriverId::named(name[1..].trim())).collect();
        let wanted: Vec<_> = wanted.into_iter().map(DriverId::named).collect();
        let names_hardware = wanted.iter().flatten().any(|driver| driver.has_hardware());

        let mut candidates = Vec::new();
        for driver in &wanted {
            match driver {
                Some(driver) => candidates.extend([Some(*driver), driver.fallback()].into_iter().flatten()),
                // A list that was written for drivers which this build lacks must not leave a game silent.
                None if !names_hardware => candidates.extend(DriverId::usual()),
                None => {}
            }
        }
        if wanted.is_empty() || text.ends_with(',') {
            candidates.extend(DriverId::usual());
        }
        let mut order = Vec::new();
        for driver in candidates {
            if !refused.contains(&driver) && !order.contains(&driver) {
                order.push(driver);
            }
        }
        Some(order)
    }

    fn describe(&self) -> String {
        "the names of drivers, between commas".into()
    }
}

#[cfg(all(test, target_os = "linux", feature = "drivers"))]
mod tests {
    use super::*;

    #[test]
    fn lists_mean_what_players_mean() {
        for (text, order) in [
            ("alsa", "[alsa]"),
            ("alsa,", "[alsa, pipewire, pulse]"),
            ("ALSA , PulseAudio, alsa", "[alsa, pulse]"),
            ("pipewire", "[pipewire, pulse]"),
            ("pipewire,-pulse", "[pipewire]"),
            ("-pipewire,", "[pulse, alsa]"),
            ("-pulse", "[pipewire, alsa]"),
            ("jack,oss", "[jack]"),
            ("jack,", "[jack, pipewire, pulse, alsa]"),
            ("wasapi", "[pipewire, pulse, alsa]"),
            ("oss,alsa", "[alsa]"),
            ("oss,null", "[pipewire, pulse, alsa, null]"),
            ("wave", "[wave]"),
        ] {
            assert_eq!(format!("{:?}", DriverList.parse(text).unwrap()), order, "{text}");
        }
    }
}
