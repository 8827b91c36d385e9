//! What the spec describes: device, context, listener, source, queue, buffer, filter, effect and slot.
//!
//! The model is the truth for all that a getter returns. It runs on the threads that call the API, under one mutex
//! a device, which a handle gives access to.

#[macro_use]
mod error;
#[macro_use]
mod property;

mod attributes;
mod buffer;
mod callback;
mod capture;
mod chores;
mod context;
mod debug;
mod device;
mod device_state;
mod efx;
mod events;
mod extensions;
mod formats;
mod handle;
mod info;
mod listener;
mod loopback;
mod meters;
mod monitor;
mod names;
mod output;
mod output_mode;
mod playback;
mod query;
mod real_time;
mod source;
mod specifiers;
mod streamer;
mod strings;
mod system_events;
mod value;

pub use attributes::Attributes;
pub use buffer::{FileOrigin, Storage, Upload};
pub use callback::Callback;
pub use context::LockedContext;
pub use debug::{Message, Selector};
pub use efx::{EFFECT_TYPES, EfxType, FILTER_TYPES};
pub(crate) use error::refuse;
pub use error::{Error, Result};
pub use events::Event;
pub use extensions::Api;
pub use handle::{ContextHandle, DeviceHandle};
pub use monitor::count_error;
pub use property::{MOST_NUMBERS, Properties};
pub use source::Command;
pub use strings::{al_string, alc_string, resampler_name};
pub use system_events::{enable_system_events, set_system_callback, system_event_support};
pub use value::Number;
