//! What each `AL_FORMAT_*` constant stands for.

use crate::abi::*;
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Encoding};

/// The channels and encoding of a buffer format. B-format is given as first-order FuMa, which a buffer's
/// properties may change.
pub const fn layout_of(format: ALenum) -> Option<(Channels, Encoding)> {
    use Channels::*;
    use Encoding::*;
    Some(match format {
        AL_FORMAT_MONO8 => (Mono, U8),
        AL_FORMAT_MONO16 => (Mono, I16),
        AL_FORMAT_MONO_I32 => (Mono, I32),
        AL_FORMAT_MONO_FLOAT32 => (Mono, F32),
        AL_FORMAT_MONO_DOUBLE_EXT => (Mono, F64),
        AL_FORMAT_MONO_MULAW_EXT => (Mono, MuLaw),
        AL_FORMAT_MONO_ALAW_EXT => (Mono, ALaw),
        AL_FORMAT_MONO_IMA4 => (Mono, Ima4),
        AL_FORMAT_MONO_MSADPCM_SOFT => (Mono, MsAdpcm),
        AL_FORMAT_STEREO8 => (Stereo, U8),
        AL_FORMAT_STEREO16 => (Stereo, I16),
        AL_FORMAT_STEREO_I32 => (Stereo, I32),
        AL_FORMAT_STEREO_FLOAT32 => (Stereo, F32),
        AL_FORMAT_STEREO_DOUBLE_EXT => (Stereo, F64),
        AL_FORMAT_STEREO_MULAW_EXT => (Stereo, MuLaw),
        AL_FORMAT_STEREO_ALAW_EXT => (Stereo, ALaw),
        AL_FORMAT_STEREO_IMA4 => (Stereo, Ima4),
        AL_FORMAT_STEREO_MSADPCM_SOFT => (Stereo, MsAdpcm),
        AL_FORMAT_REAR8 => (Rear, U8),
        AL_FORMAT_REAR16 => (Rear, I16),
        AL_FORMAT_REAR_I32 => (Rear, I32),
        AL_FORMAT_REAR32 | AL_FORMAT_REAR_FLOAT32 => (Rear, F32),
        AL_FORMAT_REAR_MULAW => (Rear, MuLaw),
        AL_FORMAT_QUAD8 | AL_FORMAT_QUAD8_LOKI => (Quad, U8),
        AL_FORMAT_QUAD16 | AL_FORMAT_QUAD16_LOKI => (Quad, I16),
        AL_FORMAT_QUAD_I32 => (Quad, I32),
        AL_FORMAT_QUAD32 | AL_FORMAT_QUAD_FLOAT32 => (Quad, F32),
        AL_FORMAT_QUAD_MULAW => (Quad, MuLaw),
        AL_FORMAT_51CHN8 => (Surround51, U8),
        AL_FORMAT_51CHN16 => (Surround51, I16),
        AL_FORMAT_51CHN_I32 => (Surround51, I32),
        AL_FORMAT_51CHN32 | AL_FORMAT_51CHN_FLOAT32 => (Surround51, F32),
        AL_FORMAT_51CHN_MULAW => (Surround51, MuLaw),
        AL_FORMAT_61CHN8 => (Surround61, U8),
        AL_FORMAT_61CHN16 => (Surround61, I16),
        AL_FORMAT_61CHN_I32 => (Surround61, I32),
        AL_FORMAT_61CHN32 | AL_FORMAT_61CHN_FLOAT32 => (Surround61, F32),
        AL_FORMAT_61CHN_MULAW => (Surround61, MuLaw),
        AL_FORMAT_71CHN8 => (Surround71, U8),
        AL_FORMAT_71CHN16 => (Surround71, I16),
        AL_FORMAT_71CHN_I32 => (Surround71, I32),
        AL_FORMAT_71CHN32 | AL_FORMAT_71CHN_FLOAT32 => (Surround71, F32),
        AL_FORMAT_71CHN_MULAW => (Surround71, MuLaw),
        AL_FORMAT_BFORMAT2D_8 => (first_order(false), U8),
        AL_FORMAT_BFORMAT2D_16 => (first_order(false), I16),
        AL_FORMAT_BFORMAT2D_I32 => (first_order(false), I32),
        AL_FORMAT_BFORMAT2D_FLOAT32 => (first_order(false), F32),
        AL_FORMAT_BFORMAT2D_MULAW => (first_order(false), MuLaw),
        AL_FORMAT_BFORMAT3D_8 => (first_order(true), U8),
        AL_FORMAT_BFORMAT3D_16 => (first_order(true), I16),
        AL_FORMAT_BFORMAT3D_I32 => (first_order(true), I32),
        AL_FORMAT_BFORMAT3D_FLOAT32 => (first_order(true), F32),
        AL_FORMAT_BFORMAT3D_MULAW => (first_order(true), MuLaw),
        AL_FORMAT_UHJ2CHN8_SOFT => (Uhj(2), U8),
        AL_FORMAT_UHJ2CHN16_SOFT => (Uhj(2), I16),
        AL_FORMAT_UHJ2CHN_I32_SOFT => (Uhj(2), I32),
        AL_FORMAT_UHJ2CHN_FLOAT32_SOFT => (Uhj(2), F32),
        AL_FORMAT_UHJ2CHN_MULAW_SOFT => (Uhj(2), MuLaw),
        AL_FORMAT_UHJ2CHN_ALAW_SOFT => (Uhj(2), ALaw),
        AL_FORMAT_UHJ2CHN_IMA4_SOFT => (Uhj(2), Ima4),
        AL_FORMAT_UHJ2CHN_MSADPCM_SOFT => (Uhj(2), MsAdpcm),
        AL_FORMAT_UHJ3CHN8_SOFT => (Uhj(3), U8),
        AL_FORMAT_UHJ3CHN16_SOFT => (Uhj(3), I16),
        AL_FORMAT_UHJ3CHN_I32_SOFT => (Uhj(3), I32),
        AL_FORMAT_UHJ3CHN_FLOAT32_SOFT => (Uhj(3), F32),
        AL_FORMAT_UHJ3CHN_MULAW_SOFT => (Uhj(3), MuLaw),
        AL_FORMAT_UHJ3CHN_ALAW_SOFT => (Uhj(3), ALaw),
        AL_FORMAT_UHJ4CHN8_SOFT => (Uhj(4), U8),
        AL_FORMAT_UHJ4CHN16_SOFT => (Uhj(4), I16),
        AL_FORMAT_UHJ4CHN_I32_SOFT => (Uhj(4), I32),
        AL_FORMAT_UHJ4CHN_FLOAT32_SOFT => (Uhj(4), F32),
        AL_FORMAT_UHJ4CHN_MULAW_SOFT => (Uhj(4), MuLaw),
        AL_FORMAT_UHJ4CHN_ALAW_SOFT => (Uhj(4), ALaw),
        _ => return None,
    })
}

const fn first_order(periphonic: bool) -> Channels {
    let (ordering, scaling) = (AmbisonicOrdering::FuMa, AmbisonicScaling::FuMa);
    Channels::Ambisonic(Ambisonics { order: 1, periphonic, ordering, scaling })
}
