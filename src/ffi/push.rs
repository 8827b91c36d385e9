//! `AL_FERRAL_push_streams`: buffers that a program pushes frames into.

use super::pointer;
use crate::abi::*;
use ferral_engine::Storage;

entry! {
    /// Makes a buffer an empty push stream with room for `frames`.
    fn alBufferPushStreamFERRAL(context: ContextHandle, buffer: ALuint, format: ALenum, rate: ALsizei, frames: ALsizei) {
        context.fill_buffer(buffer, format, rate, Storage::Pushed(pointer::count(frames)?))?;
        context.learn_push_stream(buffer).map(drop)
    }

    /// Adds interleaved frames to a push stream, and returns how many it had room for. It never blocks.
    fn alPushFramesFERRAL(context: QuickHandle, buffer: ALuint, data: *const ALvoid, frames: ALsizei) -> ALsizei {
        let stream = context.push_stream(buffer)?;
        let bytes = pointer::rows(data.cast(), frames, stream.format().block_bytes() as usize)?;
        // SAFETY: the program passes so many frames of the stream's format.
        Ok(stream.push(unsafe { bytes.as_ref() }) as ALsizei)
    }

    /// Like `alPushFramesFERRAL`, from one array of samples a channel.
    fn alPushPlanesFERRAL(
        context: ContextHandle, buffer: ALuint, planes: *const *const ALvoid, frames: ALsizei
    ) -> ALsizei {
        let stream = context.push_stream(buffer)?;
        let (channels, width) = (stream.format().channels.count(), stream.format().encoding.bits() as usize / 8);
        // SAFETY: the program passes a pointer for each channel.
        let planes = unsafe { pointer::slice(planes, channels as ALsizei) }?;
        let plane = |channel: usize| pointer::rows::<u8>(planes[channel].cast(), frames, width);
        (0..channels).try_for_each(|channel| plane(channel).map(drop))?;
        // SAFETY: each plane holds so many samples of the stream's format.
        let bytes = |channel| plane(channel).map_or(&[][..], |bytes| unsafe { bytes.as_ref() });
        Ok(stream.push_planes(frames as usize, bytes) as ALsizei)
    }

    /// Marks the end of a phrase or a video: what has been pushed plays out whole, and is no underrun.
    fn alEndPushStreamFERRAL(context: ContextHandle, buffer: ALuint) {
        context.push_stream(buffer).map(|stream| stream.end())
    }

    /// Drops all that a push stream has buffered.
    fn alClearPushStreamFERRAL(context: ContextHandle, buffer: ALuint) {
        context.push_stream(buffer).map(|stream| stream.clear())
    }

    /// Has a push stream hold a fill of `frames` by correcting for the drift of the program's clock. 0 turns that off.
    fn alPushStreamTargetFERRAL(context: ContextHandle, buffer: ALuint, frames: ALsizei) {
        context.push_stream(buffer)?.aim_for(pointer::count(frames)?)
    }

    /// Reads one of the `AL_PUSH_…` properties of a push stream.
    fn alGetPushStreamFERRAL(context: ContextHandle, buffer: ALuint, param: ALenum) -> ALint64SOFT {
        context.push_reading(buffer, param)
    }
}
