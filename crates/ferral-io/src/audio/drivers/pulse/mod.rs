//! PulseAudio, and PipeWire by the same socket.
//!
//! The protocol is spoken with the `pulseaudio` crate, which needs no library of the system's. Each stream has a
//! connection of its own, so shutting a socket ends it at once.

mod config;
mod listing;
mod socket;
mod stream;

use std::sync::Arc;
use std::time::Duration;

use pulseaudio::protocol::{self, Command, SubscriptionMask};

use super::{BufferResizing, ChangeCallback, Driver, DriverRole, DriverRow};
use crate::audio::devices::{DeviceList, Direction};
use crate::audio::stream::StreamRequest;
use crate::audio::threads;
use config::PulseConfig;
use listing::PulseListing;
use socket::{PulseResult, PulseSocket};

pub const ROW: DriverRow = DriverRow {
    resizing: BufferResizing::Seamless,
    read_environment: PulseConfig::refresh,
    is_configured: || PulseConfig::latest().names_anything(),
    ..DriverRow::new(&["pulse", "pulseaudio"], DriverRole::Usual, || Ok(Box::<PulseDriver>::default()))
};

#[derive(Default)]
struct PulseDriver {
    socket: Option<PulseSocket>,
    events: Option<PulseEventThread>,
}

impl Driver for PulseDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        let config = PulseConfig::latest();
        if let Some(Ok(devices)) = self.socket.as_mut().map(|socket| list(socket, &config)) {
            return Ok(devices);
        }
        *self = Self::default();
        let fresh = PulseSocket::connect(&config).and_then(|mut socket| {
            socket.greet(listing::VERSION, &config)?;
            list(self.socket.insert(socket), &config)
        });
        fresh.map_err(|error| error.to_string())
    }

    fn watch(&mut self, changed: ChangeCallback) -> Duration {
        if self.socket.is_some() && self.events.is_none() {
            self.events = PulseEventThread::start(changed);
        }
        let is_told = self.events.as_ref().is_some_and(PulseEventThread::is_listening);
        Duration::from_secs(if is_told { 10 } else { 1 })
    }

    fn run_stream(&mut self, request: &StreamRequest) -> Result<(), String> {
        stream::run(request)
    }
}

fn list(socket: &mut PulseSocket, config: &PulseConfig) -> PulseResult<DeviceList> {
    let sinks = socket.ask(&Command::GetSinkInfoList)?;
    let sources = socket.ask(&Command::GetSourceInfoList)?;
    let server: protocol::ServerInfo = socket.ask(&Command::GetServerInfo)?;
    let mut devices = DeviceList::default();
    devices.forbids_moves = !super::moves_are_allowed();
    for (direction, PulseListing(endpoints), servers_default) in
        [(Direction::Output, sinks, server.default_sink_name), (Direction::Input, sources, server.default_source_name)]
    {
        let servers_default = servers_default.as_ref().map(|name| name.to_string_lossy());
        let users_default = config.device(direction).filter(|id| endpoints.iter().any(|endpoint| endpoint.id == *id));
        devices.set(direction, endpoints, users_default.or(servers_default.as_deref()));
    }
    Ok(devices)
}

/// A thread that waits, on a connection of its own, for the server to tell of changes. It ends when this is dropped.
struct PulseEventThread {
    /// The thread holds a clone for as long as it listens.
    listening: Arc<()>,
    interrupt: Box<dyn Fn() + Send>,
}

impl PulseEventThread {
    fn start(changed: ChangeCallback) -> Option<Self> {
        let config = PulseConfig::latest();
        let mut socket = PulseSocket::connect(&config).ok()?;
        let handle = Self { listening: Arc::new(()), interrupt: Box::new(socket.interrupter().ok()?) };
        let listening = Arc::clone(&handle.listening);
        let subscribe =
            Command::Subscribe(SubscriptionMask::SINK | SubscriptionMask::SOURCE | SubscriptionMask::SERVER);
        let thread = threads::spawn("pulse", move || {
            if socket.greet(listing::VERSION, &config).and_then(|()| socket.send(0, &subscribe)).is_ok() {
                // The reply counts as news too, as something may have changed before it.
                while socket.receive().is_ok() {
                    changed();
                }
                drop(listening);
                changed();
            }
        });
        thread.ok().map(|()| handle)
    }

    fn is_listening(&self) -> bool {
        Arc::strong_count(&self.listening) > 1
    }
}

impl Drop for PulseEventThread {
    fn drop(&mut self) {
        (self.interrupt)();
    }
}
