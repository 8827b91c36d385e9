//! `AL_FERRAL_voices`: the budget of voices, groups, and sounds that are fired and forgotten.

use super::object;
use crate::abi::*;
use crate::api::enums::id_of;
use crate::api::properties::Properties;
use ferral_engine::{BufferId, OneShot};

names!(GROUPS: Group group, Groups groups, FERRAL);

entry! {
    /// Mixes no more than `voices` of the context's sources; the others go virtual. 0 lifts the limit.
    fn alVoiceBudgetFERRAL(context: LockedContext, voices: ALsizei) {
        context.state()?.set(AL_VOICE_BUDGET_FERRAL, &[voices])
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
    fn alGetGroupfFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: *mut ALfloat => ONE) {
        // SAFETY: the pointer has room for a value.
        unsafe { object::get_each(context.group(group)?, param, [value]) }
    }

    /// Reads a property of a group as an integer.
    fn alGetGroupiFERRAL(context: LockedContext, group: ALuint, param: ALenum, value: *mut ALint => ONE) {
        // SAFETY: the pointer has room for a value.
        unsafe { object::get_each(context.group(group)?, param, [value]) }
    }

    /// Plays a buffer once, with no source to look after. It has the properties of the source `like`, or for 0 the
    /// defaults, at `position` unless that is null, and with its gain and pitch times these.
    fn alFireAndForgetFERRAL(
        context: LockedContext, buffer: ALuint, like: ALuint, position: *const ALfloat => items(3),
        gain: ALfloat, pitch: ALfloat
    ) {
        // SAFETY: the program passes null or three floats.
        let position = unsafe { position.cast::<[f32; 3]>().as_ref() }.copied();
        context.engine.fire_and_forget(BufferId(buffer), OneShot { like: id_of(like), position, gain, pitch })
    }
}
