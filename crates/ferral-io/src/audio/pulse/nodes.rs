//! The server's sinks and sources, and news of their changes.

use std::ffi::CString;
use std::sync::Arc;
use std::time::Duration;

use pulseaudio::protocol::{self, ChannelMap, ChannelPosition, Command, ProtocolError, SubscriptionMask};

use super::listing::{self, Entry, Listing};
use super::socket::{Result, Socket};
use crate::audio::census::{Access, DeviceList, Direction, Endpoint, Native};
use crate::audio::threads;
use crate::audio::watcher::Registrar;
use crate::settings::Driver;
use ferral_dsp::pcm::{Channels, Speaker};

/// A sink or a source.
#[derive(Clone)]
pub struct Node {
    pub(super) name: CString,
    map: ChannelMap,
    pub native: Native,
}

fn position(speaker: Speaker) -> ChannelPosition {
    use ChannelPosition::*;
    match speaker {
        Speaker::FrontLeft => FrontLeft,
        Speaker::FrontRight => FrontRight,
        Speaker::FrontCenter => FrontCenter,
        Speaker::Lfe => Lfe,
        Speaker::BackCenter => RearCenter,
        Speaker::BackLeft => RearLeft,
        Speaker::BackRight => RearRight,
        Speaker::SideLeft => SideLeft,
        Speaker::SideRight => SideRight,
    }
}

impl Node {
    fn endpoint(Entry { name, description, rate, map, headphones }: Entry) -> Endpoint {
        let (id, label) =
            (name.to_string_lossy().into(), description.as_ref().unwrap_or(&name).to_string_lossy().into());
        let mut node = Self { name, map, native: Native { rate, channels: Channels::Mono, headphones } };
        let fits =
            |&layout: &Channels| node.map_for(layout).into_iter().all(|at| at == ChannelPosition::Lfe || node.has(at));
        let surround =
            [Channels::Surround71, Channels::Surround61, Channels::Surround51, Channels::Quad].into_iter().find(fits);
        node.native.channels =
            surround.unwrap_or(if map.num_channels() == 1 { Channels::Mono } else { Channels::Stereo });
        Endpoint { driver: Driver::Pulse, id, name: label, access: Access::Pulse(node) }
    }

    fn has(&self, position: ChannelPosition) -> bool {
        self.map.into_iter().any(|there| there == position)
    }

    /// The server's names for `channels`, in their own order. It reorders them, and remixes what the node lacks.
    pub(super) fn map_for(&self, channels: Channels) -> ChannelMap {
        use ChannelPosition::*;
        const NAMELESS: [ChannelPosition; 16] =
            [Aux0, Aux1, Aux2, Aux3, Aux4, Aux5, Aux6, Aux7, Aux8, Aux9, Aux10, Aux11, Aux12, Aux13, Aux14, Aux15];
        match channels {
            Channels::Mono => ChannelMap::mono(),
            Channels::Ambisonic(_) => ChannelMap::new(NAMELESS.into_iter().take(channels.count())),
            _ => ChannelMap::new(channels.speakers().iter().map(|&speaker| {
                let [own, other] = [speaker, speaker.other_name()].map(position);
                if channels != Channels::Surround71 && !self.has(own) && self.has(other) { other } else { own }
            })),
        }
    }
}

/// The device that the user has chosen for this program, as for any other client of the server.
pub(super) fn chosen(direction: Direction) -> Option<CString> {
    let name = std::env::var(if direction == Direction::Output { "PULSE_SINK" } else { "PULSE_SOURCE" }).ok()?;
    CString::new(name).ok()
}

fn take(socket: &mut Socket) -> Result<DeviceList> {
    let (sinks, sources) = (socket.ask(&Command::GetSinkInfoList)?, socket.ask(&Command::GetSourceInfoList)?);
    let server: protocol::ServerInfo = socket.ask(&Command::GetServerInfo)?;
    let mut census = DeviceList::default();
    for (direction, Listing(entries), default) in
        [(Direction::Output, sinks, server.default_sink_name), (Direction::Input, sources, server.default_source_name)]
    {
        let default = chosen(direction).filter(|name| entries.iter().any(|entry| entry.name == *name)).or(default);
        let endpoints = entries.into_iter().map(Node::endpoint).collect();
        census.set(direction, endpoints, default.as_ref().map(|name| name.to_string_lossy()).as_deref());
    }
    Ok(census)
}

/// A thread that waits, on a connection of its own, for the server to tell of changes.
struct Lookout {
    /// The thread holds a clone for as long as it listens.
    alive: Arc<()>,
    breaker: Option<Box<dyn FnOnce() + Send>>,
}

impl Lookout {
    fn start(changed: Box<dyn Fn() + Send>) -> Option<Self> {
        let (mut socket, alive) = (Socket::connect().ok()?, Arc::new(()));
        let (breaker, listening) = (Box::new(socket.breaker().ok()?), Arc::clone(&alive));
        let subscribe =
            Command::Subscribe(SubscriptionMask::SINK | SubscriptionMask::SOURCE | SubscriptionMask::SERVER);
        let thread = threads::spawn("lookout", move || {
            if socket.greet(listing::VERSION).and_then(|()| socket.send(&subscribe)).is_ok() {
                // The reply counts as news too, as something may have changed before it.
                while socket.receive().is_ok() {
                    changed();
                }
                drop(listening);
                changed();
            }
        });
        thread.ok().map(|()| Self { alive, breaker: Some(breaker) })
    }
}

impl Drop for Lookout {
    fn drop(&mut self) {
        self.breaker.take().into_iter().for_each(|shut| shut());
    }
}

#[derive(Default)]
pub struct Nodes {
    socket: Option<Socket>,
    lookout: Option<Lookout>,
}

impl Registrar for Nodes {
    fn census(&mut self) -> std::result::Result<DeviceList, String> {
        if let Some(Ok(census)) = self.socket.as_mut().map(take) {
            return Ok(census);
        }
        *self = Self::default();
        let fresh = Socket::connect().and_then(|mut socket| {
            let census = socket.greet(listing::VERSION).and_then(|()| take(&mut socket))?;
            self.socket = Some(socket);
            Ok(census)
        });
        fresh.map_err(|error: ProtocolError| error.to_string())
    }

    fn rest(&mut self, changed: Box<dyn Fn() + Send>) -> Duration {
        if self.socket.is_some() && self.lookout.is_none() {
            self.lookout = Lookout::start(changed);
        }
        let told = self.lookout.as_ref().is_some_and(|lookout| Arc::strong_count(&lookout.alive) > 1);
        Duration::from_secs(if told { 10 } else { 1 })
    }
}
