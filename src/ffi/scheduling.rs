//! `AL_FERRAL_scheduling`: stops and ramps at times of `ALC_DEVICE_CLOCK_SOFT`.

use super::pointer::{self, AL};
use crate::abi::*;

entry! {
    /// Stops a source that is playing or paused at a time, exact to the frame. A time in the past means now.
    fn alSourceStopAtTimeFERRAL(context: LockedContext, source: ALuint, time: ALint64SOFT) {
        context.stop_sources_at(&[source], time)
    }

    /// Stops `n` sources at a time.
    fn alSourceStopAtTimevFERRAL(context: LockedContext, n: ALsizei, sources: *const ALuint, time: ALint64SOFT) {
        // SAFETY: the program passes `n` names.
        context.stop_sources_at(unsafe { pointer::slice(AL, sources, n) }?, time)
    }

    /// Takes `AL_GAIN` or `AL_PITCH` from its present value to `target`, between two times.
    fn alSourceRampFERRAL(
        context: LockedContext, source: ALuint, param: ALenum, curve: ALenum, target: ALfloat,
        start: ALint64SOFT, end: ALint64SOFT
    ) {
        context.ramp_sources(&[source], param, curve, &[target], [start, end])
    }

    /// Ramps `n` sources, each to its own target: a crossfade is one call.
    fn alSourceRampvFERRAL(
        context: LockedContext, n: ALsizei, sources: *const ALuint, param: ALenum, curve: ALenum, targets: *const ALfloat,
        start: ALint64SOFT, end: ALint64SOFT
    ) {
        // SAFETY: the program passes `n` names and `n` targets.
        let (names, targets) = unsafe { (pointer::slice(AL, sources, n)?, pointer::slice(AL, targets, n)?) };
        context.ramp_sources(names, param, curve, targets, [start, end])
    }
}
