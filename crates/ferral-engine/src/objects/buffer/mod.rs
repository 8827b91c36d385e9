//! Buffers: sounds that the contexts of an engine share.

mod callback;
mod content;
mod mapping;
mod push;
mod record;
mod upload;
mod write;

pub use callback::SampleCallback;
pub use content::{BufferContent, MapAccess};
pub use record::{BufferRecord, Buffers};
pub use upload::{Storage, Upload, UploadPlan};
pub use write::WritePlan;
