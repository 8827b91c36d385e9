//! Pure maths: distance, cone, Doppler, panning, HRTF sets and ambisonics.
//!
//! Directions are in the listener's frame, as in OpenAL: +x right, +y up, -z ahead.

mod aim;
pub mod ambisonics;
mod cone;
mod distance;
mod dome;
mod doppler;
mod field_matrix;
mod hrtf;
mod near_field;
mod panner;
mod place;
mod ring;
mod setup;
pub mod speakers;
pub mod uhj;
mod vector;

pub use aim::{Aim, DirectChannels, Spread};
pub use cone::Cone;
pub use distance::{Distance, DistanceModel};
pub use doppler::{Medium, SPEED_OF_SOUND, doppler_shift};
pub use hrtf::{Convolution, Headphones, HrirSet, Hrtf, HrtfError, ItdEstimator};
pub use near_field::{NearFieldBuses, NearFieldPanner};
pub use panner::{Layout, Panner};
pub use place::{FIELD_CHANNELS, Gains, Place};
pub use setup::{Crossfeed, DecoderRow, NearField, SpeakerDecoder, SpeakerFeed, SpeakerSetup};
pub use vector::{Orientation, Vec3};
