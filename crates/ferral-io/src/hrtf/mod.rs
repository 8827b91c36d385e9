//! HRTF files: SOFA (with the `sofa` feature) and OpenAL Soft's `.mhr`. Runs on calling threads.
//!
//! A parser turns a file into an [`HrirSet`], to which [`Hrtf::fit`] then fits the filters that the mixer uses.

#[cfg(feature = "sofa")]
mod distances;
mod folders;
mod list;
mod mhr;
#[cfg(feature = "sofa")]
mod sofa;

pub use list::HrtfList;

use ferral_dsp::spatial::{HrirSet, Hrtf, HrtfError};

/// The first bytes of HDF5, the container of SOFA.
const SOFA_MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

/// Makes an HRTF from the contents of a SOFA or `.mhr` file.
pub fn load(bytes: &[u8]) -> Result<Hrtf, HrtfError> {
    Hrtf::fit(parse(bytes)?)
}

/// Reads the impulse responses of a SOFA or `.mhr` file.
pub fn parse(bytes: &[u8]) -> Result<HrirSet, HrtfError> {
    match bytes {
        [] => Err(HrtfError("it is empty".into())),
        _ if bytes.starts_with(mhr::MAGIC) => mhr::parse(bytes),
        #[cfg(feature = "sofa")]
        _ if bytes.starts_with(SOFA_MAGIC) => sofa::parse(bytes),
        #[cfg(not(feature = "sofa"))]
        _ if bytes.starts_with(SOFA_MAGIC) => Err(HrtfError("it is SOFA, which this build leaves out".into())),
        _ => Err(HrtfError("it starts like neither a SOFA nor an .mhr file".into())),
    }
}

/// Finds the faults that show without decompressing or fitting, so that a long list of files is quick to vet.
pub fn check(bytes: &[u8]) -> Result<(), HrtfError> {
    #[cfg(feature = "sofa")]
    if bytes.starts_with(SOFA_MAGIC) {
        return sofa::check(bytes);
    }
    parse(bytes).map(drop)
}
