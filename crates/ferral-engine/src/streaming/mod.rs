//! Files that are decoded while they play. The host keeps each one's rings full, and the mixer empties them.
//!
//! Whether a source loops is only known when it reaches the loop's end, so both ways on are decoded ahead: one ring
//! goes round the loop for ever, and the other holds the tail that follows it.

mod drainer;
mod filler;
#[cfg(target_family = "wasm")]
pub(crate) mod remote;
mod ring;
mod stream;

pub use stream::{DECODE_INTERVAL, FileReader, StreamedFile};
pub(crate) use stream::{FileRequest, FileStream, ReadAhead};

use crate::mixer::StreamSource;
use crate::{Result, lock};
use drainer::Drainer;
use filler::Filler;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

/// Decodes the files that play on one engine. It is used without the engine's lock.
#[derive(Clone, Default)]
pub struct Streamer {
    fillers: Arc<Mutex<Vec<Arc<Mutex<Filler>>>>>,
    underruns: Arc<AtomicU64>,
    was_used: Arc<AtomicBool>,
}

impl Streamer {
    /// Whether a file has ever been played.
    pub fn was_used(&self) -> bool {
        self.was_used.load(Ordering::Relaxed)
    }

    /// Starts a play. Its first frames are decoded here, so that it starts on time, and more until `FileStream::end`.
    pub(crate) fn start(&self, request: FileRequest) -> Result<(Arc<FileStream>, StreamSource)> {
        let stream = FileStream::new(&request);
        let mut filler = Filler::new(Arc::clone(&stream), request.file.reader.fork());
        while filler.decode_toward(request.read_ahead.at_start)? {}
        let drainer = Drainer::new(Arc::clone(&stream), Arc::clone(&self.underruns));
        let source = StreamSource::new(Box::new(drainer), request.file.format.in_floats());
        self.was_used.store(true, Ordering::Relaxed);
        lock(&self.fillers).push(Arc::new(Mutex::new(filler)));
        Ok((stream, source))
    }

    /// Fills the rings of every file that is playing, and says whether there are any. While there are, a device that
    /// keeps real time calls this once every `DECODE_INTERVAL`, and one that can wait calls it before each block.
    pub fn decode_ahead(&self) -> bool {
        loop {
            // A piece each in turn, so that a large ring does not keep an empty one waiting.
            let fillers = lock(&self.fillers).clone();
            let busy = fillers.iter().filter(|filler| lock(filler).advance()).count();
            if busy == 0 {
                let mut listed = lock(&self.fillers);
                listed.retain(|filler| filler.try_lock().map_or(true, |filler| filler.is_heard()));
                return !listed.is_empty();
            }
        }
    }

    /// How often a file has run dry.
    pub fn underruns(&self) -> u64 {
        self.underruns.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::stream::PIECE_FRAMES;
    use super::*;
    use crate::mixer::Producer;
    use ferral_dsp::pcm::{Channels, Encoding, Format};

    struct RisingLine;

    fn line_at(frame: u64) -> f32 {
        0.5 + frame as f32 / 1_048_576.0
    }

    impl FileReader for RisingLine {
        fn fork(&self) -> Box<dyn FileReader> {
            Box::new(Self)
        }

        fn read_at(&mut self, first: u64, out: &mut [f32]) -> Result {
            out.iter_mut().zip(first..).for_each(|(sample, frame)| *sample = line_at(frame));
            Ok(())
        }
    }

    fn stream_of(frames: u64) -> (Arc<FileStream>, Filler, Drainer, Arc<AtomicU64>) {
        let format = Format { channels: Channels::Mono, encoding: Encoding::F32, block_frames: 1, rate: 48_000 };
        let file = Arc::new(StreamedFile { format, frames, reader: Box::new(RisingLine) });
        let read_ahead = ReadAhead::new(48_000.0, 48_000, 0);
        let stream = FileStream::new(&FileRequest { file, start: 0, lap: 0..frames, looping: false, read_ahead });
        let mut filler = Filler::new(Arc::clone(&stream), Box::new(RisingLine));
        filler.advance();
        let underruns = Arc::<AtomicU64>::default();
        (Arc::clone(&stream), filler, Drainer::new(stream, Arc::clone(&underruns)), underruns)
    }

    fn drain(drainer: &mut Drainer, out: &mut [f32]) -> usize {
        drainer.produce(bytemuck::cast_slice_mut(out))
    }

    #[test]
    fn a_starved_stream_fades_out_is_counted_and_comes_back_on_time() {
        let line: Vec<f32> = (0..15_000).map(line_at).collect();
        let (_, mut filler, mut drainer, underruns) = stream_of(15_000);
        let mut heard = vec![9.0; line.len() + 1];

        assert_eq!(drain(&mut drainer, &mut heard[..5000]), 5000);
        while filler.advance() {}
        assert_eq!(drain(&mut drainer, &mut heard[5000..]), 10_000);

        assert!(
            heard[..PIECE_FRAMES] == line[..PIECE_FRAMES] && heard[4999] < 1e-6 && heard[6000..15_000] == line[6000..]
        );
        assert!(heard[..15_000].windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02));
        assert_eq!(underruns.load(Ordering::Relaxed), 1);
    }

    #[test]
    fn a_ring_that_grows_loses_no_frame() {
        let (stream, mut filler, mut drainer, underruns) = stream_of(400_000);
        let mut heard = Vec::new();
        for speed in [1, 1, 4, 2, 16] {
            stream.set_read_ahead(ReadAhead::new(48_000.0 * f64::from(speed), 48_000, 8192));
            while filler.advance() {}
            let mut burst = vec![0.0; 8192 * speed as usize];
            drain(&mut drainer, &mut burst);
            heard.extend(burst);
        }
        assert!(heard.iter().copied().eq((0..24 * 8192).map(line_at)));
        assert_eq!(underruns.load(Ordering::Relaxed), 0);
    }
}
