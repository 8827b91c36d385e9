//! The kinds of object, and their properties. Those are found by trying every constant, so a new one needs no line here.

use super::Program;
use super::api::*;
use std::ptr::null;
use std::sync::OnceLock;

/// Names are dense, so drawing from 0 to this finds most objects and some gaps.
pub const LAST_NAME: u32 = 6;

#[derive(Clone, Copy)]
pub enum Object {
    Source,
    Buffer,
    Slot,
    Group,
    Mesh,
    Listener,
    State,
    Effect,
    Filter,
}

/// Reads a property of a name into room for six wide numbers, or a matrix of floats.
type Getter = fn(ALuint, ALenum, *mut u64);

macro_rules! getters {
    ($($function:ident $(($unnamed:tt))?),*) => { &[$(getters!(@one $function $($unnamed)?)),*] };
    // SAFETY: a getter is given room for any property.
    (@one $function:ident) => { |name, property, out| unsafe { $function(name, property, out.cast()) } };
    (@one $function:ident _) => { |_, property, out| unsafe { $function(property, out.cast()) } };
}

/// In the order of `Object`.
const GETTERS: [&[Getter]; 9] = [
    getters![alGetSourcedvSOFT, alGetSourcei64vSOFT],
    getters![alGetBufferfv, alGetBufferiv],
    getters![alGetAuxiliaryEffectSlotfv, alGetAuxiliaryEffectSlotiv],
    getters![alGetGroupfFERRAL],
    getters![alGetMeshfvFERRAL],
    getters![alGetListenerfv(_)],
    getters![alGetDoublev(_)],
    getters![alGetEffectfv, alGetEffectiv],
    getters![alGetFilterfv, alGetFilteriv],
];

static PROPERTIES: OnceLock<[Vec<ALenum>; 9]> = OnceLock::new();

pub fn properties(object: Object) -> &'static [ALenum] {
    &PROPERTIES.get().expect("they are learnt first")[object as usize]
}

pub fn learn_properties() {
    // SAFETY: each pointer has room for what is written, and the list ends with 0.
    PROPERTIES.get_or_init(|| unsafe {
        let format =
            [ALC_FREQUENCY, 48000, ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0];
        let device = alcLoopbackOpenDeviceSOFT(null());
        alcMakeContextCurrent(alcCreateContext(device, format.as_ptr()));
        for generate in [alGenSources, alGenBuffers, alGenAuxiliaryEffectSlots, alGenGroupsFERRAL, alGenMeshesFERRAL] {
            generate(1, &mut 0);
        }
        let constants: std::collections::BTreeSet<_> = ferral_openal::abi::names().map(|(_, value)| value).collect();
        let mut found = GETTERS.map(|getters| {
            let reads = |property, getter: &Getter| (getter(1, property, [0; 8].as_mut_ptr()), alGetError() == 0).1;
            Vec::from_iter(constants.iter().copied().filter(|&name| getters.iter().any(|getter| reads(name, getter))))
        });
        alcCloseDevice(device);
        found[Object::Source as usize].extend([AL_DIRECT_FILTER, AL_AUXILIARY_SEND_FILTER]);
        found[Object::Effect as usize] = (1..24).chain([AL_EFFECT_TYPE, AL_CONVOLUTION_ORIENTATION_SOFT]).collect();
        found[Object::Filter as usize] = (1..4).chain([AL_FILTER_TYPE]).collect();
        found
    });
}

impl Program<'_> {
    /// Takes note of what every getter says in the current context.
    pub fn read_everything(&mut self) {
        // A failed call does leave a debug message.
        let logs = [AL_DEBUG_LOGGED_MESSAGES_EXT, AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT];
        let mut words = Vec::new();
        for (getters, properties) in GETTERS.iter().zip(PROPERTIES.get().expect("they are learnt first")) {
            for name in 1..=LAST_NAME {
                for &property in properties.iter().filter(|property| !logs.contains(property)) {
                    let mut numbers = [0; 8];
                    getters.iter().for_each(|getter| getter(name, property, numbers.as_mut_ptr()));
                    words.extend(numbers);
                    // SAFETY: it takes no pointer.
                    if unsafe { alGetError() } == AL_INVALID_NAME {
                        break;
                    }
                }
            }
        }
        self.see(&words);
    }
}
