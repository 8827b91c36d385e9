//! Functions of extensions that were withdrawn, and are not advertised. OpenAL Soft still exports them, so programs
//! that were linked to it need them in order to load. There and here, each only sets `AL_INVALID_OPERATION`.

use crate::abi::*;

macro_rules! retired {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        entry! {$(
            /// Withdrawn: sets `AL_INVALID_OPERATION`.
            fn $name(context: ContextHandle $(, $argument: $type)*) $(-> $result)? {
                $(_ = $argument;)*
                refuse!(InvalidState, "its extension has been withdrawn")
            }
        )*}
    };
}

retired! {
    alBufferSamplesSOFT(
        buffer: ALuint, samplerate: ALuint, format: ALenum, samples: ALsizei, channels: ALenum, sample_type: ALenum,
        data: *const ALvoid
    );
    alBufferSubSamplesSOFT(
        buffer: ALuint, offset: ALsizei, samples: ALsizei, channels: ALenum, sample_type: ALenum, data: *const ALvoid
    );
    alGetBufferSamplesSOFT(
        buffer: ALuint, offset: ALsizei, samples: ALsizei, channels: ALenum, sample_type: ALenum, data: *mut ALvoid
    );
    alIsBufferFormatSupportedSOFT(format: ALenum) -> ALboolean;
    alSourceQueueBufferLayersSOFT(source: ALuint, nb: ALsizei, buffers: *const ALuint);
    alAuxiliaryEffectSlotPlaySOFT(slot: ALuint);
    alAuxiliaryEffectSlotPlayvSOFT(n: ALsizei, slots: *const ALuint);
    alAuxiliaryEffectSlotStopSOFT(slot: ALuint);
    alAuxiliaryEffectSlotStopvSOFT(n: ALsizei, slots: *const ALuint);
}
