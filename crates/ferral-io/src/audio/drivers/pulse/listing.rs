//! Reads the server's list of sinks, or of sources, on a watcher.
//!
//! The `pulseaudio` crate's own readers refuse a whole list for one value that they do not know, such as the state of
//! a PipeWire node that is starting or has failed.

use pulseaudio::protocol::{ChannelMap, ChannelPosition, ChannelVolume, Prop, Props, SampleSpec};
use pulseaudio::protocol::{TagStructRead, TagStructReader, Volume};

use super::socket::PulseResult;
use crate::audio::devices::{Endpoint, names_headphones};
use ferral_dsp::pcm::Speaker;

/// The protocol's version to ask for. Later ones add each device's encodings, of which the crate cannot read those
/// that HDMI outputs have for TrueHD and DTS-HD.
pub const VERSION: u16 = 20;

pub const POSITIONS: [(Speaker, ChannelPosition); 13] = [
    (Speaker::FrontLeft, ChannelPosition::FrontLeft),
    (Speaker::FrontRight, ChannelPosition::FrontRight),
    (Speaker::FrontCenter, ChannelPosition::FrontCenter),
    (Speaker::Lfe, ChannelPosition::Lfe),
    (Speaker::BackCenter, ChannelPosition::RearCenter),
    (Speaker::BackLeft, ChannelPosition::RearLeft),
    (Speaker::BackRight, ChannelPosition::RearRight),
    (Speaker::SideLeft, ChannelPosition::SideLeft),
    (Speaker::SideRight, ChannelPosition::SideRight),
    (Speaker::TopFrontLeft, ChannelPosition::TopFrontLeft),
    (Speaker::TopFrontRight, ChannelPosition::TopFrontRight),
    (Speaker::TopBackLeft, ChannelPosition::TopRearLeft),
    (Speaker::TopBackRight, ChannelPosition::TopRearRight),
];

pub struct PulseListing(pub Vec<Endpoint>);

impl TagStructRead for PulseListing {
    fn read(fields: &mut TagStructReader<'_>, _: u16) -> PulseResult<Self> {
        let mut endpoints = Vec::new();
        while fields.has_data_left()? {
            endpoints.push(endpoint(fields)?);
        }
        Ok(Self(endpoints))
    }
}

/// Reads the fields of one sink or source, in the protocol's order.
fn endpoint(fields: &mut TagStructReader<'_>) -> PulseResult<Endpoint> {
    let (index, id, description) = (fields.read_u32()?, fields.read_string_non_null()?, fields.read_string()?);
    let (spec, map): (SampleSpec, ChannelMap) = (fields.read()?, fields.read()?);
    let (_module, _volume, _muted) = (fields.read_u32()?, fields.read::<ChannelVolume>()?, fields.read_bool()?);
    let (_monitor, _monitor_name, _latency) = (fields.read_u32()?, fields.read_string()?, fields.read_usec()?);
    let (_driver, _flags, props) = (fields.read_string()?, fields.read_u32()?, fields.read::<Props>()?);
    let (_configured_latency, _base_volume) = (fields.read_usec()?, fields.read::<Volume>()?);
    let (_state, _volume_steps, _card) = (fields.read_u32()?, fields.read_u32()?, fields.read_u32()?);
    for _ in 0..fields.read_u32()? {
        let (_port, _description, _priority) = (fields.read_string()?, fields.read_string()?, fields.read_u32()?);
    }
    let active_port = fields.read_string()?;

    let mut kinds = active_port.iter().map(|port| port.as_bytes()).chain(props.get(Prop::DeviceFormFactor));
    let headphones = kinds.any(|kind| names_headphones(&String::from_utf8_lossy(kind)));
    let speaker_at = |position| POSITIONS.iter().find(|row| row.1 == position).map(|row| row.0);
    let labels: Vec<_> = map.into_iter().map(speaker_at).collect();
    let endpoint = Endpoint::new(id.to_string_lossy(), description.as_ref().unwrap_or(&id).to_string_lossy());
    Ok(Endpoint { serial: index.into(), ..endpoint }.with_format(spec.sample_rate, &labels, headphones))
}

#[cfg(test)]
mod tests {
    use pulseaudio::protocol::port_info::{PortAvailable, PortDirection, PortInfo, PortType};
    use pulseaudio::protocol::{SinkInfo, TagStructWriter};

    use super::*;

    /// Silent outputs have no ports, and never fail.
    #[test]
    fn a_card_is_read_in_any_state_and_its_active_port_tells_of_headphones() {
        let port = |name: &std::ffi::CStr| PortInfo {
            name: name.into(),
            description: None,
            dir: PortDirection::Output,
            priority: 0,
            available: PortAvailable::Unknown,
            availability_group: None,
            port_type: PortType::Unknown,
        };
        let ports = vec![port(c"analog-output-speaker"), port(c"[Out] Headphones")];
        let card = |active_port| SinkInfo { ports: ports.clone(), active_port, ..SinkInfo::new_dummy(1) };
        let mut bytes = Vec::new();
        TagStructWriter::new(&mut bytes, VERSION).write(vec![card(0), card(1)]).unwrap();
        // The state follows the base volume, and PipeWire's for a failed node is -3.
        let state = bytes.windows(6).position(|field| matches!(field, [b'V', _, _, _, _, b'L'])).unwrap() + 6;
        bytes[state..state + 4].copy_from_slice(&(-3i32).to_be_bytes());
        assert!(TagStructReader::new(&mut &bytes[..], VERSION).read::<Vec<SinkInfo>>().is_err());
        let PulseListing(entries) = TagStructReader::new(&mut &bytes[..], VERSION).read().unwrap();
        assert_eq!(entries.iter().map(|entry| entry.native.unwrap().headphones).collect::<Vec<_>>(), [false, true]);
    }
}
