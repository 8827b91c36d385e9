//! PipeWire, through its library, which is loaded when it is first needed. An output is mixed in the graph's own cycle.
//!
//! The watcher and each stream have a connection of their own. The few functions and structures are bound here,
//! because the `pipewire` crate links the library, and Ferral must also load where there is none.

#[allow(unsafe_code)]
mod connection;
mod graph;
#[allow(unsafe_code)]
mod library;
mod pod;
#[allow(unsafe_code)]
mod stream;

use std::time::Duration;

use super::{BufferResizing, ChangeCallback, Driver, DriverRole, DriverRow};
use crate::audio::devices::DeviceList;
use crate::audio::stream::StreamRequest;
use connection::{GraphDetail, PipeWireConnection};
use library::PipeWireLibrary;

pub const ROW: DriverRow = DriverRow {
    resizing: BufferResizing::Seamless,
    fallback: Some("pulse"),
    ..DriverRow::new(&["pipewire"], DriverRole::Usual, || {
        Ok(Box::new(PipeWireDriver { library: PipeWireLibrary::initialised()?, connection: None }))
    })
};

struct PipeWireDriver {
    library: &'static PipeWireLibrary,
    connection: Option<PipeWireConnection>,
}

impl Driver for PipeWireDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        if let Some(Ok(devices)) = self.connection.as_ref().map(PipeWireConnection::devices) {
            return Ok(devices);
        }
        self.connection = None;
        let connection = PipeWireConnection::open(self.library, GraphDetail::Devices)?;
        let devices = connection.devices()?;
        self.connection = Some(connection);
        Ok(devices)
    }

    fn watch(&mut self, changed: ChangeCallback) -> Duration {
        let Some(connection) = &self.connection else { return Duration::from_secs(1) };
        connection.observe(move |_| changed());
        Duration::from_secs(60)
    }

    fn run_stream(&mut self, request: &StreamRequest) -> Result<(), String> {
        stream::run(self.library, request)
    }
}
