//! Sources: their properties, their transport and their queues.

use super::pointer;
use crate::abi::*;
use crate::api::LockedContext;
use crate::api::enums::{clock_time, id_of, name_of};
use crate::api::names::ids;
use ferral_engine::{Result, SourceId, Transport};

names!(SOURCES: Source source, Sources sources);
accessors!(floats: Source, source(source in SOURCES), ALfloat, f, triples);
accessors!(integers: Source, source(source in SOURCES), ALint, i, triples);
accessors!(doubles: Source, source(source in SOURCES), ALdouble, d SOFT, triples);
accessors!(longs: Source, source(source in SOURCES), ALint64SOFT, i64 SOFT, triples);

/// # Safety
/// `sources` is null, or points at `n` names.
unsafe fn command_all(context: &mut LockedContext, n: ALsizei, sources: *const ALuint, command: Transport) -> Result {
    // SAFETY: the caller's promise.
    command_named(context, unsafe { pointer::slice(sources, n) }?, command)
}

#[inline(always)]
fn command_named(context: &mut LockedContext, names: &[ALuint], command: Transport) -> Result {
    if let Transport::Play(_) = command {
        context.commit_eax_of(names)?;
    }
    context.engine.command_sources(ids(names), command)
}

entry! {
    /// Plays a source from its start, or resumes it if it is paused.
    fn alSourcePlay(context: LockedContext, source: ALuint) {
        command_named(context, &[source], Transport::PLAY)
    }

    /// Pauses a source that is playing.
    fn alSourcePause(context: LockedContext, source: ALuint) {
        command_named(context, &[source], Transport::Pause)
    }

    /// Stops a source, after which all its queued buffers count as processed.
    fn alSourceStop(context: LockedContext, source: ALuint) {
        command_named(context, &[source], Transport::Stop)
    }

    /// Stops a source and returns it to `AL_INITIAL`.
    fn alSourceRewind(context: LockedContext, source: ALuint) {
        command_named(context, &[source], Transport::Rewind)
    }

    /// Plays a source at a time of `ALC_DEVICE_CLOCK_SOFT`. A time in the past means now.
    fn alSourcePlayAtTimeSOFT(context: LockedContext, source: ALuint, start_time: ALint64SOFT) {
        command_named(context, &[source], Transport::Play(clock_time(start_time)?))
    }

    /// Plays `n` sources, all on one frame.
    fn alSourcePlayv(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n)) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Transport::PLAY) }
    }

    /// Pauses `n` sources, all on one frame.
    fn alSourcePausev(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n)) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Transport::Pause) }
    }

    /// Stops `n` sources, all on one frame.
    fn alSourceStopv(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n)) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Transport::Stop) }
    }

    /// Rewinds `n` sources, all on one frame.
    fn alSourceRewindv(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n)) {
        // SAFETY: the program passes `n` names.
        unsafe { command_all(context, n, sources, Transport::Rewind) }
    }

    /// Plays `n` sources at a time of `ALC_DEVICE_CLOCK_SOFT`.
    fn alSourcePlayAtTimevSOFT(context: LockedContext, n: ALsizei, sources: *const ALuint => items(n), start_time: ALint64SOFT) {
        // SAFETY: the program passes `n` names.
        if n == 0 { Ok(()) } else { unsafe { command_all(context, n, sources, Transport::Play(clock_time(start_time)?)) } }
    }

    /// Adds `nb` buffers of one format to the end of a source's queue.
    fn alSourceQueueBuffers(context: QuickContext, source: ALuint, nb: ALsizei, buffers: *const ALuint => items(nb)) {
        // SAFETY: the program passes `nb` names.
        let names = unsafe { pointer::slice(buffers, nb) }?;
        context.engine.source(SourceId(source))?.enqueue(names.iter().map(|name| id_of(*name)))
    }

    /// Takes `nb` processed buffers off the front of a source's queue, and writes their names.
    fn alSourceUnqueueBuffers(context: QuickContext, source: ALuint, nb: ALsizei, buffers: *mut ALuint => items(nb)) {
        // SAFETY: the program has room for `nb` names.
        let (count, mut write) = unsafe { pointer::writer(buffers, nb) }?;
        context.engine.source(SourceId(source))?.unqueue(count, |id| write(name_of(id)))
    }
}
