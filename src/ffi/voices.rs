//! `AL_FERRAL_voices`: the budget of voices, groups, and sounds that are fired and forgotten.

use super::object;
use super::pointer::{self, AL};
use crate::abi::*;
use crate::model::Properties;

entry! {
    /// Mixes no more than `voices` of the context's sources; the others go virtual. 0 lifts the limit.
    fn alVoiceBudgetFERRAL(context: LockedContext, voices: ALsizei) {
        context.state()?.set(AL_VOICE_BUDGET_FERRAL, &[voices])
    }

    /// Makes `n` groups, or none, and writes their names.
    fn alGenGroupsFERRAL(context: LockedContext, n: ALsizei, groups: *mut ALuint) {
        // SAFETY: the program has room for `n` names.
        let (count, write) = unsafe { pointer::writer(AL, groups, n) }?;
        context.generate_groups(count, write)
    }

    /// Deletes `n` groups, or none if a name is bad. Their members play on in no group.
    fn alDeleteGroupsFERRAL(context: LockedContext, n: ALsizei, groups: *const ALuint) {
        // SAFETY: the program passes `n` names.
        context.delete_groups(unsafe { pointer::slice(AL, groups, n) }?)
    }

    /// Whether a number is a valid group name.
    fn alIsGroupFERRAL(context: LockedContext, group: ALuint) -> ALboolean {
        Ok(context.is_group(group).into())
    }

    /// Sets a property of a group from a float.
    fn alGroupfFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: ALfloat) {
        context.group(group)?.set(param, &[value])
    }

    /// Sets a property of a group from an integer.
    fn alGroupiFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: ALint) {
        context.group(group)?.set(param, &[value])
    }

    /// Reads a property of a group as a float.
    fn alGetGroupfFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: *mut ALfloat) {
        // SAFETY: the pointer has room for a value.
        unsafe { object::get_each(context.group(group)?, param, [value]) }
    }

    /// Reads a property of a group as an integer.
    fn alGetGroupiFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: *mut ALint) {
        // SAFETY: the pointer has room for a value.
        unsafe { object::get_each(context.group(group)?, param, [value]) }
    }

    /// Plays a buffer once, with no source to look after. It has the properties of the source `like`, or for 0 the
    /// defaults, at `position` unless that is null, and with its gain and pitch times these.
    fn alFireAndForgetFERRAL(
        context: LockedContext, buffer: ALuint, like: ALuint, position: *const ALfloat, gain: ALfloat, pitch: ALfloat
    ) {
        // SAFETY: the program passes null or three floats.
        context.fire_and_forget(buffer, like, unsafe { position.cast::<[f32; 3]>().as_ref() }.copied(), [gain, pitch])
    }
}
