//! The samples of a buffer. Filled by the threads that call the API, read by the mixer.
//!
//! Sizes and offsets given here are whole blocks within the clip: the caller has checked them.

#[cfg(target_family = "wasm")]
pub(super) mod transfer;

use super::decode::{copy_channel, decode_channel};
use super::live::{LiveSamples, blocks_of};
use super::storage::{OwnedSamples, kept_as, silence};
use super::{Channels, Encoding, Format, OutOfMemory, Sample};
use crate::pcm::memory::Memory;
use std::sync::{Arc, OnceLock};

pub struct Clip {
    format: Format,
    frames: usize,
    /// The encoding in which the samples are stored, which may differ from the one that the program gave.
    kept_as: Encoding,
    owned: OwnedSamples,
    /// Set once the samples can change while they play. Reads then go through it, and not straight to `owned`.
    live: OnceLock<Box<LiveSamples>>,
}

impl Clip {
    /// A copy of `data`, which is `frames` long, or so many frames of silence.
    pub fn new(format: Format, frames: usize, data: Option<&[u8]>) -> Result<Self, OutOfMemory> {
        let mut owned = OwnedSamples::empty(&format);
        owned.fill(&format, frames, data)?;
        Ok(Self { format, frames, kept_as: kept_as(&format), owned, live: OnceLock::new() })
    }

    /// Like [`Self::new`], but kept as given, where a program can map it.
    pub fn mappable(format: Format, frames: usize, data: Option<&[u8]>) -> Result<Self, OutOfMemory> {
        let memory = Memory::zeroed(format.byte_at(frames as u64) as usize).ok_or(OutOfMemory)?;
        match (data, silence(format.encoding)) {
            (Some(data), _) => memory.write(0, data),
            (None, 0) => {}
            (None, byte) => (0..memory.size())
                .step_by(4096)
                .for_each(|at| memory.write(at, &[byte; 4096][..(memory.size() - at).min(4096)])),
        }
        Ok(Self::in_memory(format, memory))
    }

    /// Plays `memory` where it is.
    pub fn in_memory(format: Format, memory: Memory) -> Self {
        let frames = format.frame_at(memory.size() as u64) as usize;
        let owned = OwnedSamples::empty(&format);
        Self { format, frames, kept_as: format.encoding, owned, live: Box::new(LiveSamples::Whole(memory)).into() }
    }

    /// Like [`Self::new`], in the clip's own memory. False if something else holds the clip, or its samples are of
    /// another kind. That, or an error, changes nothing.
    #[inline(always)]
    pub fn refill(
        clip: &mut Arc<Self>,
        format: Format,
        frames: usize,
        data: Option<&[u8]>,
    ) -> Result<bool, OutOfMemory> {
        let own = Arc::get_mut(clip).filter(|own| own.kept_as == kept_as(&format) && own.live.get().is_none());
        let Some(own) = own else { return Ok(false) };
        own.owned.fill(&format, frames, data)?;
        (own.format, own.frames) = (format, frames);
        Ok(true)
    }

    /// Whether [`Self::resized`] can give a mappable clip: the bytes that the program gave are still here.
    pub fn is_verbatim(&self) -> bool {
        self.kept_as == self.format.encoding
    }

    /// A copy that is cut, or padded with silence, to `frames`. It is mappable if the clip [`Self::is_verbatim`].
    pub fn resized(&self, rate: u32, frames: usize) -> Result<Self, OutOfMemory> {
        let format = Format { rate, ..self.format };
        let mut copy = if self.is_verbatim() { Self::mappable } else { Self::new }(format, frames, None)?;
        let size = self.kept_format().byte_at(frames.min(self.frames) as u64) as usize;
        let Some(live) = self.live.get() else {
            copy.overwrite(0, &self.owned.bytes()[..size])?;
            return Ok(copy);
        };
        let mut scratch = [0; 4096];
        for offset in (0..size).step_by(scratch.len()) {
            let piece = &mut scratch[..(size - offset).min(4096)];
            if live.copy_to(self.owned.bytes(), offset, piece) {
                copy.overwrite(offset, piece)?;
            }
        }
        Ok(copy)
    }

    /// Replaces the frames from `first_frame` on with `data`. Voices that are playing the clip hear the change.
    /// The cost follows the size of `data`, and not of the clip.
    pub fn write(clip: &mut Arc<Self>, first_frame: usize, data: &[u8]) -> Result<(), OutOfMemory> {
        let offset = clip.kept_format().byte_at(first_frame as u64) as usize;
        let mut converted = OwnedSamples::empty(&clip.format);
        // The mixer reads owned floats in place and unchecked, so they must be made finite here.
        let bytes = if clip.is_verbatim() && (clip.kept_as != Encoding::F32 || clip.memory().is_some()) {
            data
        } else {
            converted.fill(&clip.format, clip.format.frame_at(data.len() as u64) as usize, Some(data))?;
            converted.bytes()
        };
        match Arc::get_mut(clip) {
            Some(own) => own.overwrite(offset, bytes),
            None => clip.make_live()?.write(clip.owned.bytes(), offset, bytes),
        }
    }

    /// Allocates the pages that writing these frames of a shared clip needs. No sample changes.
    pub fn reserve_for_write(&self, first_frame: usize, frames: usize) -> Result<(), OutOfMemory> {
        self.make_live()?.reserve(self.owned.bytes(), blocks_of(&self.kept_format(), first_frame, frames))
    }

    fn overwrite(&mut self, offset: usize, bytes: &[u8]) -> Result<(), OutOfMemory> {
        match self.live.get() {
            Some(live) => live.write(self.owned.bytes(), offset, bytes)?,
            None => self.owned.bytes_mut()[offset..][..bytes.len()].copy_from_slice(bytes),
        }
        Ok(())
    }

    /// The mixer may be reading the owned samples in place, so from now on they are left as they are.
    fn make_live(&self) -> Result<&LiveSamples, OutOfMemory> {
        if let Some(live) = self.live.get() {
            return Ok(live);
        }
        let live = LiveSamples::unpatched(self.owned.bytes())?;
        Ok(self.live.get_or_init(|| Box::new(live)))
    }

    /// Where the samples are if the program can have a pointer to them: to map, or to revoke.
    pub fn memory(&self) -> Option<&Memory> {
        match &**self.live.get()? {
            LiveSamples::Whole(memory) => Some(memory),
            LiveSamples::Patched(_) => None,
        }
    }

    /// The format that the program gave.
    #[inline]
    pub fn format(&self) -> &Format {
        &self.format
    }

    #[inline]
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The samples in place, if they are one channel of `T` that cannot change.
    #[inline]
    pub fn mono<T: Sample>(&self) -> Option<&[T]> {
        self.owned_as().filter(|_| self.format.channels == Channels::Mono && self.live.get().is_none())
    }

    /// The same for two channels, a frame at a time.
    #[inline(always)]
    pub fn stereo<T: Sample>(&self) -> Option<&[[T; 2]]> {
        let samples =
            self.owned_as().filter(|_| self.format.channels == Channels::Stereo && self.live.get().is_none())?;
        Some(samples.as_chunks().0)
    }

    /// The owned samples, interleaved, if they need no decoding to be `T`.
    #[inline(always)]
    fn owned_as<T: Sample>(&self) -> Option<&[T]> {
        bytemuck::try_cast_slice(self.owned.bytes()).ok().filter(|_| self.kept_as == T::ENCODING)
    }

    /// Roughly the bytes that a `read` of these frames would go through, as far as the clip owns them.
    #[inline]
    pub fn bytes_of_frames(&self, first_frame: usize, frames: usize) -> &[u8] {
        let frame_bits = self.format.channels.count() * self.kept_as.bits() as usize;
        let rest = self.owned.bytes().get(first_frame.saturating_mul(frame_bits) / 8..).unwrap_or_default();
        &rest[..rest.len().min(frames * frame_bits / 8)]
    }

    /// Fills `out` with one channel from `first_frame` on, and with silence past the end or if the memory was
    /// revoked. Never blocks or allocates.
    pub fn read<T: Sample>(&self, channel: usize, first_frame: usize, out: &mut [T]) {
        let count = self.frames.saturating_sub(first_frame).min(out.len());
        let was_read = count > 0 && self.read_within(channel, first_frame, &mut out[..count]);
        let filled = if was_read { count } else { 0 };
        if filled < out.len() {
            out[filled..].fill(T::default());
        }
    }

    /// False if the memory was revoked.
    #[inline(always)]
    fn read_within<T: Sample>(&self, channel: usize, first_frame: usize, out: &mut [T]) -> bool {
        if let Some(live) = self.live.get()
            && !live.is_original(blocks_of(&self.kept_format(), first_frame, out.len()))
        {
            return live.read(self.owned.bytes(), &self.kept_format(), channel, first_frame, out);
        }
        let channels = self.format.channels.count();
        match self.owned_as() {
            Some(samples) => copy_channel(&samples[first_frame * channels..], channels, channel, out),
            None => decode_channel(&self.kept_format(), self.owned.bytes(), channel, first_frame, out),
        }
        true
    }

    #[inline]
    fn kept_format(&self) -> Format {
        Format { encoding: self.kept_as, ..self.format }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pcm::{Channels, decode};
    use proptest::prelude::*;

    /// Any format, with some blocks of any bytes.
    fn sounds() -> impl Strategy<Value = (Format, Vec<u8>)> {
        use {Channels::*, Encoding::*};
        let with = |channels: &[Channels], encodings: &[Encoding]| -> Vec<_> {
            channels.iter().flat_map(|channels| encodings.iter().map(|encoding| (*channels, *encoding))).collect()
        };
        let plain = with(
            &[Mono, Stereo, Uhj(3), Quad, Surround51, Surround61, Surround71],
            &[U8, I16, I32, F32, F64, MuLaw, ALaw],
        );
        let layouts = [plain, with(&[Mono, Stereo], &[Ima4, MsAdpcm])].concat();
        (prop::sample::select(layouts), 2..150u64).prop_flat_map(|((channels, encoding), blocks)| {
            let format = Format::new(channels, encoding, 0, 48000).unwrap();
            (Just(format), prop::collection::vec(any::<u8>(), (blocks * format.block_bytes()) as usize))
        })
    }

    fn assert_holds(clip: &Clip, data: &[u8], first: usize) {
        let channels = clip.format.channels.count();
        let mut all = vec![0.0f32; (clip.frames + first + 3) * channels];
        decode(&clip.format, data, &mut all);
        assert!(all.iter().all(|sample| sample.is_finite()));
        for channel in 0..channels {
            let mut read = vec![9.0f32; clip.frames + 3];
            clip.read(channel, first, &mut read);
            assert!(read.iter().eq(all[first * channels + channel..].iter().step_by(channels)));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_storage_reads_as_its_bytes_decode((format, data) in sounds(), first in 0..200usize) {
            for make in [Clip::new, Clip::mappable] {
                let clip = make(format, format.frames_in(data.len()).unwrap(), Some(&data)).unwrap();
                assert_holds(&clip, &data, first);
                assert_holds(&clip.resized(8000, clip.frames).unwrap(), &data, first);
            }
        }

        #[test]
        fn a_write_reaches_those_who_hold_the_clip((format, data) in sounds(), shared: bool) {
            let block = format.block_bytes() as usize;
            let expected = [&data[..block], &data[..data.len() - block]].concat();
            for make in [Clip::new, Clip::mappable] {
                let mut clip = Arc::new(make(format, format.frames_in(data.len()).unwrap(), Some(&data)).unwrap());
                let holder = shared.then(|| clip.clone());
                Clip::write(&mut clip, format.block_frames as usize, &expected[block..]).unwrap();
                assert_holds(&holder.unwrap_or(clip), &expected, 0);
            }
        }
    }

    #[test]
    fn writes_anywhere_in_a_long_shared_clip_are_read_back() {
        use {Channels::*, Encoding::*};
        let forms = [
            (Mono, I16, 0),
            (Stereo, U8, 5),
            (Surround61, F32, 0),
            (Stereo, Ima4, 65),
            (Stereo, Ima4, 4089),
            (Mono, MsAdpcm, 20_000),
        ];
        for (channels, encoding, alignment) in forms {
            let format = Format::new(channels, encoding, alignment, 48000).unwrap();
            let block = format.block_bytes() as usize;
            let blocks = 200_000 / block;
            let bytes =
                |seed: usize, count: usize| (0..count).map(|at| ((at * at + seed) % 251) as u8).collect::<Vec<_>>();
            for make in [Clip::new, Clip::mappable] {
                let mut wanted = bytes(0, blocks * block);
                let mut clip = Arc::new(make(format, format.frames_in(wanted.len()).unwrap(), Some(&wanted)).unwrap());
                let holder = clip.clone();
                for (first, count) in [(blocks - 1, 1), (blocks / 7, blocks / 4), (blocks / 3, 0), (blocks / 5, 2)] {
                    let new = bytes(first, count * block);
                    Clip::write(&mut clip, first * format.block_frames as usize, &new).unwrap();
                    wanted[first * block..][..new.len()].copy_from_slice(&new);
                    assert_holds(&holder, &wanted, 77);
                }
                assert_holds(&holder.resized(8000, holder.frames).unwrap(), &wanted, 0);
            }
        }
    }

    #[test]
    fn a_small_write_to_a_shared_clip_copies_little_of_it() {
        let mut clip = Arc::new(Clip::new(MONO, 1 << 22, None).unwrap());
        let holder = clip.clone();
        Clip::write(&mut clip, 1 << 21, &[7, 0]).unwrap();
        let live = holder.live.get().unwrap();
        assert!(live.is_original(0..1 << 22) && live.is_original((1 << 22) + (1 << 16)..1 << 23));
        let mut out = [1i16; 3];
        holder.read(0, (1 << 21) - 1, &mut out);
        assert_eq!(out, [0, 7, 0]);
    }

    const MONO: Format = Format { channels: Channels::Mono, encoding: Encoding::I16, block_frames: 1, rate: 8000 };

    #[test]
    fn a_refill_reuses_the_samples_only_if_they_are_unshared() {
        let mut clip = Arc::new(Clip::new(MONO, 2, Some(&[1, 0, 2, 0])).unwrap());
        let place = clip.owned.bytes().as_ptr();
        assert_eq!(Clip::refill(&mut clip, MONO, 2, Some(&[3, 0, 4, 0])), Ok(true));
        assert_eq!(clip.owned.bytes().as_ptr(), place);
        let playing = clip.clone();
        assert_eq!(Clip::refill(&mut clip, MONO, 1, Some(&[5, 0])), Ok(false));
        assert_eq!(playing.mono(), Some(&[3i16, 4][..]));
    }

    #[test]
    fn a_refill_that_cannot_fit_changes_nothing() {
        let mut clip = Arc::new(Clip::new(MONO, 1, Some(&[7, 0])).unwrap());
        assert_eq!(Clip::refill(&mut clip, MONO, usize::MAX / 2, None), Err(OutOfMemory));
        assert_eq!(clip.mono(), Some(&[7i16][..]));
    }

    #[test]
    fn revoked_memory_is_silent() {
        let (clip, mut out) = (Clip::mappable(MONO, 1, Some(&[7, 0])).unwrap(), [1i16]);
        clip.memory().unwrap().revoke();
        clip.read(0, 0, &mut out);
        assert_eq!(out, [0]);
    }
}
