//! Sources: their properties, their transport and their queues.

use super::pointer::{self, AL};
use crate::abi::*;
use crate::model::{Command, LockedContext, Result};

names!(Source, source);
accessors!(floats: Source, source(source), ALfloat, f, triples);
accessors!(integers: Source, source(source), ALint, i, triples);
accessors!(doubles: Source, source(source), ALdouble, d SOFT, triples);
accessors!(longs: Source, source(source), ALint64SOFT, i64 SOFT, triples);

/// # Safety
/// `sources` is null, or points at `n` names.
unsafe fn command_all(context: &mut LockedContext, n: ALsizei, sources: *const ALuint, command: Command) -> Result {
    // SAFETY: the caller's promise.
    context.command_sources(unsafe { pointer::slice(AL, sources, n) }?, command)
}

entry! {
    /// Plays a source from its start, or resumes it if it is paused.
    fn alSourcePlay(context: LockedContext, source: ALuint) {
        context.command_sources(&[source], Command::PLAY)
    }

    /// Pauses a source that is playing.
    fn alSourcePause(context: LockedContext, source: ALuint) {
        context.command_sources(&[source], Command::Pause)
    }

    /// Stops a source, after which all its queued buffers count as processed.
    fn alSourceStop(context: LockedContext, source: ALuint) {
        context.command_sources(&[source], Command::Stop)
    }

    /// Stops a source and returns it to `AL_INITIAL`.
    fn alSourceRewind(context: LockedContext, source: ALuint) {
        context.command_sources(&[source], Command::Rewind)
    }

    /// Plays a source at a time of `ALC_DEVICE_CLOCK_SOFT`. A time in the past means now.
    fn alSourcePlayAtTimeSOFT(context: LockedContext, source: ALuint, start_time: ALint64SOFT) {
        context.command_sources(&[source], Command::play_at(start_time)?)
    }

    /// Plays `n` sources, all on one frame.
    fn alSourcePlayv(context: LockedContext, n: ALsizei, sources: *const ALuint) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Command::PLAY) }
    }

    /// Pauses `n` sources, all on one frame.
    fn alSourcePausev(context: LockedContext, n: ALsizei, sources: *const ALuint) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Command::Pause) }
    }

    /// Stops `n` sources, all on one frame.
    fn alSourceStopv(context: LockedContext, n: ALsizei, sources: *const ALuint) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Command::Stop) }
    }

    /// Rewinds `n` sources, all on one frame.
    fn alSourceRewindv(context: LockedContext, n: ALsizei, sources: *const ALuint) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Command::Rewind) }
    }

    /// Plays `n` sources at a time of `ALC_DEVICE_CLOCK_SOFT`.
    fn alSourcePlayAtTimevSOFT(context: LockedContext, n: ALsizei, sources: *const ALuint, start_time: ALint64SOFT) {
        // SAFETY: the program passes `n` names.
        if n == 0 { Ok(()) } else { unsafe { command_all(context, n, sources, Command::play_at(start_time)?) } }
    }

    /// Adds `nb` buffers of one format to the end of a source's queue.
    fn alSourceQueueBuffers(context: LockedContext, source: ALuint, nb: ALsizei, buffers: *const ALuint) {
        // SAFETY: the program passes `nb` names.
        let names = unsafe { pointer::slice(AL, buffers, nb) }?;
        context.source(source)?.enqueue(names)
    }

    /// Takes `nb` processed buffers off the front of a source's queue, and writes their names.
    fn alSourceUnqueueBuffers(context: LockedContext, source: ALuint, nb: ALsizei, buffers: *mut ALuint) {
        // SAFETY: the program has room for `nb` names.
        let (count, write) = unsafe { pointer::writer(AL, buffers, nb) }?;
        context.source(source)?.unqueue(count, write)
    }
}
