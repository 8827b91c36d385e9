//! `ALC_EXT_CAPTURE`: opening and closing a device that records.

use super::devices::system_name;
use super::formats::layout_of;
use super::handles::DeviceHandle;
use crate::abi::*;
use ferral::device::RenderFormat;
use ferral_dsp::pcm::{Encoding, SampleType};
use ferral_engine::Result;

fn recorded_format(format: ALCenum, rate: ALCuint) -> Option<RenderFormat> {
    let (channels, encoding) = layout_of(format).filter(|(channels, _)| !channels.speakers().is_empty())?;
    let sample = match encoding {
        Encoding::U8 => SampleType::U8,
        Encoding::I16 => SampleType::I16,
        Encoding::I32 => SampleType::I32,
        Encoding::F32 => SampleType::F32,
        _ => return None,
    };
    Some(RenderFormat { rate, channels, sample })
}

impl DeviceHandle {
    pub fn open_capture(name: &[u8], rate: ALCuint, format: ALCenum, frames: ALCsizei) -> Result<Self> {
        if frames <= 0 {
            return refuse!(InvalidValue, "the size {frames} is not above 0");
        }
        let Some(format) = recorded_format(format, rate) else {
            return refuse!(Unsupported, "the format {format:#06x} cannot be recorded");
        };
        Self::open(|device, client| device.open_capture(system_name(name).as_deref(), format, frames as usize, client))
    }

    pub fn close_capture(self) -> Result {
        self.device().with_capture(|_| Ok(()))?;
        self.close()
    }
}
