//! OpenAL's view of the engine. A handle becomes a device or a context, a name an id, an enum a typed property, and
//! an error a code. What a value may be, and what it does, is the engine's business.
//!
//! Filters and effects, which are only sets of parameters, and debug messages exist in this layer alone.

#[macro_use]
pub mod properties;

pub mod attributes;
pub mod buffers;
pub mod capture;
pub mod codes;
pub mod debug;
pub mod devices;
pub mod efx;
pub mod enums;
pub mod events;
pub mod extensions;
pub mod formats;
#[allow(unsafe_code)]
pub mod handles;
pub mod info;
pub mod names;
pub mod push;
pub mod query;
pub mod specifiers;
pub mod state;
pub mod strings;
pub mod system_events;

pub use handles::{ContextHandle, DeviceHandle};
pub use state::LockedContext;
