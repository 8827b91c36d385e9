//! WASAPI, CoreAudio and AAudio, through cpal. Only one of them is ever built.
//!
//! What to ask of a device is decided in `negotiate`, which does without cpal, so that it is tested on any system.

#[cfg(any(
    all(feature = "wasapi", windows),
    all(feature = "coreaudio", target_vendor = "apple"),
    all(feature = "aaudio", target_os = "android")
))]
mod driver;
mod negotiate;

#[cfg(any(
    all(feature = "wasapi", windows),
    all(feature = "coreaudio", target_vendor = "apple"),
    all(feature = "aaudio", target_os = "android")
))]
pub use driver::ROW;
