//! `AL_FERRAL_voices`: the budget of voices, groups, and sounds that are fired and forgotten.

use super::{object, pointer};
use crate::abi::*;
use crate::api::LockedContext;
use crate::api::efx::EffectId;
use crate::api::enums::{clock_time, id_of};
use crate::api::properties::Properties;
use ferral_engine::{BufferId, GroupId, OneShot, Result};

names!(GROUPS: Group group, Groups groups, FERRAL);

/// # Safety
/// `position` is null, or points to three floats.
unsafe fn fire(
    context: &mut LockedContext,
    buffer: ALuint,
    like: ALuint,
    position: *const ALfloat,
    gain: ALfloat,
    pitch: ALfloat,
    time: ALint64SOFT,
) -> Result {
    // SAFETY: the caller's promise.
    let position = unsafe { position.cast::<[f32; 3]>().as_ref() }.copied();
    let shot = OneShot { like: id_of(like), position, gain, pitch };
    context.engine.fire_and_forget_at(BufferId(buffer), shot, clock_time(time)?)
}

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

    /// Stops the sources in a group and below it, fired sounds included, and ends the tails of the effects there.
    fn alGroupStopFERRAL(context: LockedContext, group: ALuint) {
        context.engine.group(GroupId(group)).map(|mut group| group.stop())
    }

    /// Lowers a group to `gain` while the group `by` has sound. The two times are in seconds. A `by` of 0 ends that.
    fn alGroupDuckFERRAL(
        context: LockedContext, group: ALuint, by: ALuint, gain: ALfloat, attack: ALfloat, release: ALfloat
    ) {
        let mut group = context.engine.group(GroupId(group))?;
        let Some(by) = id_of(by) else {
            group.end_duck();
            return Ok(());
        };
        group.duck(by, gain, attack, release)
    }

    /// Plays a buffer once, with no source to look after. It has the properties of the source `like`, or for 0 the
    /// defaults, at `position` unless that is null, and with its gain and pitch times these.
    fn alFireAndForgetFERRAL(
        context: LockedContext, buffer: ALuint, like: ALuint, position: *const ALfloat => items(3),
        gain: ALfloat, pitch: ALfloat
    ) {
        // SAFETY: the program passes null or three floats.
        unsafe { fire(context, buffer, like, position, gain, pitch, 0) }
    }

    /// Like `alFireAndForgetFERRAL`, at a time of `ALC_DEVICE_CLOCK_SOFT`, exact to the frame.
    fn alFireAndForgetAtTimeFERRAL(
        context: LockedContext, buffer: ALuint, like: ALuint, position: *const ALfloat => items(3),
        gain: ALfloat, pitch: ALfloat, time: ALint64SOFT
    ) {
        // SAFETY: the program passes null or three floats.
        unsafe { fire(context, buffer, like, position, gain, pitch, time) }
    }

    /// Makes an effect the EAX reverb of a preset in `efx-presets.h`, such as "cave". Case and separators do not count.
    fn alEffectPresetFERRAL(context: LockedContext, effect: ALuint, name: *const ALchar) {
        // SAFETY: the program passes a terminated string.
        let name = String::from_utf8_lossy(unsafe { pointer::text(name) }?);
        context.device.effects.load_preset(EffectId(effect), &name)
    }
}
