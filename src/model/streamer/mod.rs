//! Files that are decoded while they play. A thread keeps each one's rings full, and the mixer empties them.
//!
//! Whether a source loops is only known when it reaches the loop's end, so both ways on are decoded ahead: one ring
//! goes round the loop for ever, and the other holds the tail that follows it.

mod drainer;
mod filler;

use drainer::Drainer;
use ferral_engine::mixer::StreamSource;
use ferral_io::audio as threads;
use ferral_io::files::{FileError, FileInfo, SoundFile};
use filler::Filler;
use parking_lot::{Condvar, Mutex};
use ringbuf::HeapRb;
use ringbuf::traits::Observer;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

/// The frames that are decoded at a time.
const PIECE: usize = 2048;
/// A ring is filled until it holds all that one block can take, and the last piece must fit too: 0.4 seconds at 48 kHz.
const RING: usize = StreamSource::MOST_FRAMES + PIECE;
/// The mixer cannot wake a thread without risking a wait, so the thread looks this often.
const PERIOD: Duration = Duration::from_millis(20);

const LOOP: usize = 0;
const TAIL: usize = 1;

/// One play of a file, from one place in it.
pub struct FileStream {
    start: u64,
    /// The whole file, if it has no loop points.
    lap: Range<u64>,
    frames: u64,
    channels: usize,
    looping: AtomicBool,
    /// The frames that were played before the tail, or `u64::MAX` while the loop has not been left.
    exit: AtomicU64,
    has_failed: AtomicBool,
    is_over: AtomicBool,
    rings: [Arc<HeapRb<f32>>; 2],
}

impl FileStream {
    fn new(file: &FileInfo, start: u64, lap: Range<u64>, looping: bool) -> Arc<Self> {
        let (frames, channels) = (file.frames, file.channels.count());

        let ring = |is_used: bool| Arc::new(HeapRb::new(if is_used { RING * channels } else { 1 }));
        let rings = [ring(start < lap.end), ring(lap.end < frames)];
        let exit = if start < lap.end { u64::MAX } else { 0 }.into();
        let (looping, has_failed, is_over) = (looping.into(), false.into(), false.into());
        Arc::new(Self { start, lap, frames, channels, looping, exit, has_failed, is_over, rings })
    }

    /// Ends the decoding. A voice that is fading out lives on what the rings hold.
    pub fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn set_looping(&self, looping: bool) {
        self.looping.store(looping, Ordering::Relaxed);
    }

    /// The frame of the file that comes after so many have been played.
    pub fn frame_after(&self, played: u64) -> u64 {
        match (played.checked_sub(self.exit.load(Ordering::Relaxed)), (self.start + played).checked_sub(self.lap.end)) {
            (Some(in_tail), _) => (self.tail().start + in_tail).min(self.frames),
            (None, Some(beyond)) => self.lap.start + beyond % (self.lap.end - self.lap.start),
            (None, None) => self.start + played,
        }
    }

    /// A play that starts past the loop has nothing else.
    fn tail(&self) -> Range<u64> {
        self.lap.end.max(self.start)..self.frames
    }

    fn has_left_loop(&self) -> bool {
        self.exit.load(Ordering::Relaxed) != u64::MAX
    }

    fn frames_in(&self, ring: usize) -> usize {
        self.rings[ring].occupied_len() / self.channels
    }
}

#[derive(Default)]
struct Roster {
    /// The thread runs for as long as there are any.
    fillers: Mutex<Vec<Arc<Mutex<Filler>>>>,
    joined: Condvar,
}

/// Decodes the files that play on one device.
#[derive(Clone, Default)]
pub struct Streamer(Arc<Roster>);

impl Streamer {
    /// Starts a play at a frame within the file. Its first frames are decoded here, so that it starts on time.
    /// Decoding goes on until `FileStream::end`.
    pub fn start(
        &self,
        file: &SoundFile,
        start: u64,
        lap: Range<u64>,
        looping: bool,
    ) -> Result<(Arc<FileStream>, StreamSource), FileError> {
        let stream = FileStream::new(file.info(), start, lap, looping);
        let feed = StreamSource::new(Box::new(Drainer::new(Arc::clone(&stream))), file.info().format().in_floats());
        let mut filler = Filler::new(Arc::clone(&stream), file.fork());
        while filler.decode_toward(2 * PIECE)? {}

        let mut fillers = self.0.fillers.lock();
        if fillers.is_empty() {
            let streamer = self.clone();
            threads::spawn("files", move || streamer.run()).map_err(|_| FileError::OutOfMemory)?;
        }
        fillers.push(Arc::new(Mutex::new(filler)));
        self.0.joined.notify_one();
        Ok((stream, feed))
    }

    /// Makes sure that the next block finds all its frames, for a device that does not wait for the clock.
    pub fn prepare_block(&self) {
        let fillers = self.0.fillers.lock().clone();
        for filler in &fillers {
            while filler.lock().advance() {}
        }
    }

    fn run(&self) {
        loop {
            // A piece each in turn, so that a full ring does not keep an empty one waiting.
            let served = self.0.fillers.lock().clone();
            let busy = served.iter().filter(|filler| filler.lock().advance()).count();
            let mut fillers = self.0.fillers.lock();
            let is_idle = busy == 0 && fillers.len() == served.len();
            fillers.retain(|filler| filler.try_lock().is_none_or(|filler| filler.is_heard()));
            drop(served);
            if fillers.is_empty() {
                return;
            } else if is_idle {
                self.0.joined.wait_for(&mut fillers, PERIOD);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ferral_engine::mixer::Producer;

    #[test]
    fn a_starved_stream_fades_out_and_comes_back_on_time() {
        let ramp: Vec<f32> = (0..15_000).map(|frame| 0.5 + frame as f32 / 65536.0).collect();
        let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x03\0\x01\0\x80\xBB\0\0\0\xEE\x02\0\x04\0\x20\0data\0\0\0\0";
        let file = SoundFile::open(std::io::Cursor::new([header, bytemuck::cast_slice(&ramp)].concat())).unwrap();
        let stream = FileStream::new(file.info(), 0, 0..15_000, false);
        let (mut drainer, mut filler) = (Drainer::new(Arc::clone(&stream)), Filler::new(stream, file));
        let mut heard = vec![9.0; ramp.len() + 1];

        filler.advance();
        assert_eq!(drainer.produce(bytemuck::cast_slice_mut::<f32, _>(&mut heard[..5000])), 5000);
        while filler.advance() {}
        assert_eq!(drainer.produce(bytemuck::cast_slice_mut::<f32, _>(&mut heard[5000..])), 10_000);

        assert!(heard[..PIECE] == ramp[..PIECE] && heard[4999] < 1e-6 && heard[6000..15_000] == ramp[6000..]);
        assert!(heard[..15_000].windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02));
    }
}
