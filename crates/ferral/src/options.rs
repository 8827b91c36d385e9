//! What can be asked of an output.

use crate::device::{DeviceRef, OutputMode, OutputRequest};
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::ambisonics::MAX_ORDER;
use ferral_engine::{Result, refuse};
use ferral_io::settings::StereoEncoding;

/// How an output is opened. What is left unset follows the player's own settings, and then the device.
///
/// ```
/// use ferral::{Offline, Options};
///
/// let audio = Offline::<f32>::with(&Options::new().rate(44_100).hrtf(true))?;
/// assert_eq!(audio.output().rate, 44_100);
/// assert!(audio.output().hrtf.is_some());
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) device: Option<String>,
    pub(crate) channels: Option<Channels>,
    hrtf_name: Option<String>,
    pub(crate) request: OutputRequest,
}

impl Options {
    /// Nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The output of this name, one of [`system::outputs`](crate::system::outputs), in place of the default.
    pub fn device(mut self, name: &str) -> Self {
        self.device = Some(name.into());
        self
    }

    /// The frames a second that are mixed, from 8,000 to 192,000.
    pub fn rate(mut self, rate: u32) -> Self {
        self.request.rate = Some(rate);
        self
    }

    /// The speakers that are mixed for. It can also be B-format of order 1 to 4, or two-channel UHJ.
    pub fn channels(mut self, channels: Channels) -> Self {
        self.channels = Some(channels);
        self.request.mode = Some(match channels {
            // A device takes it as plain stereo.
            Channels::Uhj(_) => OutputMode::Stereo(StereoEncoding::Uhj),
            _ => OutputMode::Speakers(channels),
        });
        self
    }

    /// Whether sound is rendered for headphones. Unset, it is when the system says that the output is a pair of them.
    pub fn hrtf(mut self, is_on: bool) -> Self {
        self.request.hrtf = Some(is_on);
        self
    }

    /// Renders for headphones through the HRTF of this name, one of [`system::hrtfs`](crate::system::hrtfs).
    pub fn hrtf_named(mut self, name: &str) -> Self {
        self.hrtf_name = Some(name.into());
        self.hrtf(true)
    }

    /// The blocks that are mixed each second, up to 500. More than 100 lowers the latency, and costs more.
    pub fn blocks_per_second(mut self, blocks: u32) -> Self {
        self.request.refresh = Some(blocks);
        self
    }

    /// The most sources that can exist at once. It is 4,096 at least, and 1,048,576 at most.
    pub fn sources(mut self, count: usize) -> Self {
        self.request.mono_sources = Some(count);
        self
    }

    /// How many effect slots each source can send to at once, up to 6. It is 2 otherwise.
    pub fn sends(mut self, count: usize) -> Self {
        self.request.sends = Some(count);
        self
    }

    /// Whether loud output is turned down instead of clipped. It is, except for offline floats.
    pub fn limiter(mut self, is_on: bool) -> Self {
        self.request.limiter = Some(is_on);
        self
    }

    /// The request, once it is checked and the HRTF's name has been looked up in the device's list.
    pub(crate) fn request_for(&self, device: &DeviceRef) -> Result<OutputRequest> {
        if let Some(channels) = self.channels.filter(|channels| !can_be_mixed(*channels)) {
            return refuse!(InvalidValue, "an output cannot be {channels:?}");
        }
        let Some(name) = self.hrtf_name.as_deref() else { return Ok(self.request) };
        device.list_hrtfs();
        device.with(|device| match (0..device.hrtfs.count()).find(|index| device.hrtfs.name(*index) == Some(name)) {
            Some(index) => Ok(OutputRequest { hrtf_index: Some(index), ..self.request }),
            None => refuse!(InvalidValue, "there is no HRTF {name:?}"),
        })
    }
}

fn can_be_mixed(channels: Channels) -> bool {
    match channels {
        Channels::Ambisonic(field) => field.is_defined() && (1..=MAX_ORDER).contains(&field.order.into()),
        Channels::Uhj(count) => count == 2,
        _ => true,
    }
}
