//! The list of drivers, as players write it for this library or for another.

use super::forms::{Form, OneOf, items};

/// A way to reach sound devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The PulseAudio socket, which PipeWire also serves.
    Pulse,
    Alsa,
    Wasapi,
    CoreAudio,
    /// Plays in real time to nothing.
    Null,
    /// Plays in real time to a WAV file.
    Wave,
}

impl Driver {
    /// The drivers of this system that reach hardware, best first.
    pub const USUAL: &[Self] = if cfg!(windows) {
        &[Self::Wasapi]
    } else if cfg!(target_vendor = "apple") {
        &[Self::CoreAudio]
    } else {
        &[Self::Pulse, Self::Alsa]
    };

    const NAMES: OneOf<Self> = OneOf(&[
        ("pulse|pulseaudio|pipewire", Self::Pulse),
        ("alsa", Self::Alsa),
        ("wasapi|mmdevapi", Self::Wasapi),
        ("core|coreaudio", Self::CoreAudio),
        ("null", Self::Null),
        ("wave", Self::Wave),
    ]);

    /// The driver of this name, if this system has it.
    fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .parse(name)
            .filter(|driver| Self::USUAL.contains(driver) || matches!(driver, Self::Null | Self::Wave))
    }
}

pub struct DriverList;

impl Form for DriverList {
    type Value = Vec<Driver>;

    fn parse(&self, text: &str) -> Option<Vec<Driver>> {
        let (refused, wanted): (Vec<_>, Vec<_>) = items(text).partition(|name| name.starts_with('-'));
        let wanted: Vec<_> = wanted.into_iter().map(Driver::named).collect();
        // Players write `-pipewire` to get to PipeWire by its PulseAudio socket, so that must stay.
        let refused = refused.iter().map(|name| name[1..].trim()).filter(|name| !name.eq_ignore_ascii_case("pipewire"));
        let mut passed: Vec<_> = refused.filter_map(Driver::named).collect();

        let audible = wanted.iter().flatten().any(|driver| Driver::USUAL.contains(driver));
        let stand_in = if audible { &[] } else { Driver::USUAL };
        let rest = if wanted.is_empty() || text.ends_with(',') { Driver::USUAL } else { &[] };
        let listed = wanted.iter().flat_map(|driver| if driver.is_some() { driver.as_slice() } else { stand_in });
        let mut order: Vec<_> = listed.chain(rest).copied().collect();
        order.retain(|&driver| {
            let fresh = !passed.contains(&driver);
            passed.push(driver);
            fresh
        });
        Some(order)
    }

    fn describe(&self) -> String {
        format!("{}, between commas", Driver::NAMES.describe())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::Driver::*;
    use super::*;

    #[test]
    fn lists_mean_what_players_mean() {
        let cases: [(&str, &[Driver]); 12] = [
            ("alsa", &[Alsa]),
            ("alsa,", &[Alsa, Pulse]),
            ("ALSA , Pulse, alsa", &[Alsa, Pulse]),
            ("pipewire", &[Pulse]),
            ("-pipewire,", &[Pulse, Alsa]),
            ("-pulse", &[Alsa]),
            ("-pulse,", &[Alsa]),
            ("jack,oss", &[Pulse, Alsa]),
            ("wasapi", &[Pulse, Alsa]),
            ("jack,alsa", &[Alsa]),
            ("jack,null", &[Pulse, Alsa, Null]),
            ("wave", &[Wave]),
        ];
        for (text, order) in cases {
            assert_eq!(DriverList.parse(text).unwrap(), order, "{text}");
        }
    }
}
