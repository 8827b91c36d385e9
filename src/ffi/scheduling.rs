//! `AL_FERRAL_scheduling`: stops and ramps at times of `ALC_DEVICE_CLOCK_SOFT`.

use super::pointer;
use crate::abi::*;
use crate::api::LockedContext;
use crate::api::enums::{CURVES, RAMPED, clock_time};
use crate::api::names::ids;
use ferral_engine::{GroupId, Result};

fn ramp(
    context: &mut LockedContext,
    names: &[ALuint],
    targets: &[f32],
    param: ALenum,
    curve: ALenum,
    start: ALint64SOFT,
    end: ALint64SOFT,
) -> Result {
    let property = RAMPED.known("property that ramps", param)?;
    let curve = CURVES.known("curve", curve)?;
    let targets = ids(names).zip(targets.iter().copied());
    context.engine.ramp_sources(targets, property, curve, clock_time(start)?..clock_time(end)?)
}

entry! {
    /// Stops a source that is playing or paused at a time, exact to the frame. A time in the past means now.
    fn alSourceStopAtTimeFERRAL(context: LockedContext, source: ALuint, time: ALint64SOFT) {
        context.engine.stop_sources_at(ids(&[source]), clock_time(time)?)
    }

    /// Stops `n` sources at a time.
    fn alSourceStopAtTimevFERRAL(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n), time: ALint64SOFT) {
        // SAFETY: the program passes `n` names.
        context.engine.stop_sources_at(ids(unsafe { pointer::slice(sources, n) }?), clock_time(time)?)
    }

    /// Takes `AL_GAIN` or `AL_PITCH` to `target`, between two times. A ramp that overlaps no other is queued, and one
    /// that does replaces the rest from its own start.
    fn alSourceRampFERRAL(
        context: LockedContext, source: ALuint, param: ALenum, curve: ALenum, target: ALfloat,
        start: ALint64SOFT, end: ALint64SOFT
    ) {
        ramp(context, &[source], &[target], param, curve, start, end)
    }

    /// Ramps `n` sources, each to its own target: a crossfade is one call.
    fn alSourceRampvFERRAL(
        context: LockedContext, n: ALsizei, sources: *const ALuint => items(n), param: ALenum, curve: ALenum,
        targets: *const ALfloat => items(n), start: ALint64SOFT, end: ALint64SOFT
    ) {
        // SAFETY: the program passes `n` names and `n` targets.
        let (names, targets) = unsafe { (pointer::slice(sources, n)?, pointer::slice(targets, n)?) };
        ramp(context, names, targets, param, curve, start, end)
    }

    /// Ramps a group's `AL_GAIN` or `AL_PITCH`, as `alSourceRampFERRAL` does a source's.
    fn alGroupRampFERRAL(
        context: LockedContext, group: ALuint, param: ALenum, curve: ALenum, target: ALfloat,
        start: ALint64SOFT, end: ALint64SOFT
    ) {
        let property = RAMPED.known("property that ramps", param)?;
        let curve = CURVES.known("curve", curve)?;
        context.engine.group(GroupId(group))?.ramp(property, curve, target, clock_time(start)?..clock_time(end)?)
    }
}
