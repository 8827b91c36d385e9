//! Plays in real time to the WAV file that the settings name.

use super::{BlockConsumer, Driver, DriverRole, DriverRow};
use crate::audio::devices::{DeviceList, Direction, Endpoint, NativeFormat};
use crate::audio::output::OutputFormat;
use crate::audio::wave::{self, WaveFile};

pub const ROW: DriverRow = DriverRow::new(&["wave"], DriverRole::WithoutHardware, || Ok(Box::new(WaveDriver)));

struct WaveDriver;

impl Driver for WaveDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        wave::path().map(|_| DeviceList::single_output(Endpoint::new("wave", "Wave File Writer")))
    }

    fn probe(&mut self, _: &str, _: Direction) -> Result<NativeFormat, String> {
        wave::check_access().map(|()| NativeFormat::stereo(48_000))
    }

    fn consumer(&mut self, format: &OutputFormat) -> Result<Option<BlockConsumer>, String> {
        let mut file = WaveFile::create(format)?;
        Ok(Some(Box::new(move |block| file.append(block))))
    }
}
