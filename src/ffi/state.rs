//! A context's own state: its error, listener, global values, capabilities and strings.

use super::object::get_all;
use super::pointer;
use crate::abi::*;
use crate::api::LockedContext;
use crate::api::properties::Properties;
use crate::api::properties::forms::Number;
use crate::api::strings::{al_string, resampler_name};
use ferral_engine::Result;

accessors!(floats: Listener, listener(), ALfloat, f, triples);
accessors!(integers: Listener, listener(), ALint, i, triples);

fn get<T: Number>(mut object: impl Properties, param: ALenum) -> Result<T> {
    let mut value = [T::default()];
    object.get(param, &mut value).map(|()| value[0])
}

fn get_boolean(context: &mut LockedContext, param: ALenum) -> Result<ALboolean> {
    Ok((get::<f64>(context.state()?, param)? != 0.0).into())
}

#[cold]
fn error_without_context() -> ALenum {
    ferral_io::settings::settings().default_error.unwrap_or(AL_INVALID_OPERATION)
}

entry! {
    /// Returns and clears the context's first error. With no context it returns `AL_INVALID_OPERATION`.
    fn alGetError(context: QuickHandle) -> ALenum {
        Ok(context.take_error().unwrap_or_else(|_| error_without_context()))
    }

    /// Turns a capability on.
    fn alEnable(context: LockedContext, capability: ALenum) {
        context.capabilities()?.set(capability, &[AL_TRUE])
    }

    /// Turns a capability off.
    fn alDisable(context: LockedContext, capability: ALenum) {
        context.capabilities()?.set(capability, &[AL_FALSE])
    }

    /// Whether a capability is on.
    fn alIsEnabled(context: LockedContext, capability: ALenum) -> ALboolean {
        Ok(get::<ALint>(context.capabilities()?, capability)? as ALboolean)
    }

    /// Scales the velocities that cause Doppler shift; 0 turns it off.
    fn alDopplerFactor(context: LockedContext, value: ALfloat) {
        context.state()?.set(AL_DOPPLER_FACTOR, &[value])
    }

    /// Scales the speed of sound. OpenAL 1.1 replaces it with `alSpeedOfSound`.
    fn alDopplerVelocity(context: LockedContext, value: ALfloat) {
        context.deprecate("alDopplerVelocity is obsolete: call alSpeedOfSound with 343.3 times its value");
        context.state()?.set(AL_DOPPLER_VELOCITY, &[value])
    }

    /// Sets the speed of sound, in the units of velocities.
    fn alSpeedOfSound(context: LockedContext, value: ALfloat) {
        context.state()?.set(AL_SPEED_OF_SOUND, &[value])
    }

    /// Chooses how distance attenuates sources.
    fn alDistanceModel(context: LockedContext, model: ALenum) {
        context.state()?.set(AL_DISTANCE_MODEL, &[model])
    }

    /// Holds back changes to what is playing until `alProcessUpdatesSOFT`.
    fn alDeferUpdatesSOFT(context: LockedContext) {
        context.set_deferring(true)
    }

    /// Applies the changes that were held back, all on one frame.
    fn alProcessUpdatesSOFT(context: LockedContext) {
        context.set_deferring(false)
    }

    /// Whether a global value is not zero.
    fn alGetBoolean(context: LockedContext, param: ALenum) -> ALboolean {
        get_boolean(context, param)
    }

    /// A global value.
    fn alGetInteger(context: LockedContext, param: ALenum) -> ALint {
        get(context.state()?, param)
    }

    /// A global value.
    fn alGetInteger64SOFT(context: LockedContext, param: ALenum) -> ALint64SOFT {
        get(context.state()?, param)
    }

    /// A global value.
    fn alGetFloat(context: LockedContext, param: ALenum) -> ALfloat {
        get(context.state()?, param)
    }

    /// A global value.
    fn alGetDouble(context: LockedContext, param: ALenum) -> ALdouble {
        get(context.state()?, param)
    }

    /// Reads whether a global value is not zero.
    fn alGetBooleanv(context: LockedContext, param: ALenum, values: *mut ALboolean => ONE) {
        // SAFETY: the program has room for the value.
        unsafe { pointer::write(values, &[get_boolean(context, param)?]) }
    }

    /// Reads a global value.
    fn alGetIntegerv(context: LockedContext, param: ALenum, values: *mut ALint => ONE) {
        // SAFETY: the program has room for the value.
        unsafe { get_all(context.state()?, param, values) }
    }

    /// Reads a global value.
    fn alGetInteger64vSOFT(context: LockedContext, param: ALenum, values: *mut ALint64SOFT => ONE) {
        // SAFETY: the program has room for the value.
        unsafe { get_all(context.state()?, param, values) }
    }

    /// Reads a global value.
    fn alGetFloatv(context: LockedContext, param: ALenum, values: *mut ALfloat => ONE) {
        // SAFETY: the program has room for the value.
        unsafe { get_all(context.state()?, param, values) }
    }

    /// Reads a global value.
    fn alGetDoublev(context: LockedContext, param: ALenum, values: *mut ALdouble => ONE) {
        // SAFETY: the program has room for the value.
        unsafe { get_all(context.state()?, param, values) }
    }

    /// The library's vendor, version, renderer or extensions, or the name of an error.
    fn alGetString(context: ContextHandle, param: ALenum) -> *const ALchar {
        Ok(context.with(|_| al_string(param))?.as_ptr())
    }

    /// One string of a list: the name of a resampler.
    fn alGetStringiSOFT(context: ContextHandle, pname: ALenum, index: ALsizei) -> *const ALchar {
        context.with(|_| Ok(()))?;
        Ok(resampler_name(pname, index)?.as_ptr())
    }
}
