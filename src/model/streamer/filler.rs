//! The decoding end of a stream's rings. Runs on the decoding thread, and on a caller that cannot wait for it.

use super::{FileStream, LOOP, PIECE, TAIL};
use ferral_engine::mixer::StreamSource;
use ferral_io::files::{FileError, SoundFile};
use ringbuf::HeapProd;
use ringbuf::traits::Producer;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(super) struct Filler {
    stream: Arc<FileStream>,
    file: SoundFile,
    rings: [HeapProd<f32>; 2],
    /// The frame of the file that each ring takes next.
    next: [u64; 2],
    has_wrapped: bool,
    /// The frames that were decoded last. A loop that fits is decoded only once.
    piece: Vec<f32>,
    held: Range<u64>,
}

impl Filler {
    pub fn new(stream: Arc<FileStream>, file: SoundFile) -> Self {
        let (rings, next) = (stream.rings.clone().map(HeapProd::new), [stream.start, stream.tail().start]);
        Self { stream, file, rings, next, has_wrapped: false, piece: Vec::new(), held: 0..0 }
    }

    pub fn is_heard(&self) -> bool {
        !self.stream.is_over.load(Ordering::Relaxed)
    }

    /// Adds a piece to a ring that is not full, or returns false. An error ends the sound.
    pub fn advance(&mut self) -> bool {
        if self.stream.has_failed.load(Ordering::Relaxed) || !self.is_heard() {
            return false;
        }
        self.decode_toward(StreamSource::MOST_FRAMES).unwrap_or_else(|error| {
            log::error!("a streamed file stops early: {error}");
            self.stream.has_failed.store(true, Ordering::Release);
            false
        })
    }

    /// Adds a piece to a ring that holds fewer frames than `level`. False if none needs one.
    pub fn decode_toward(&mut self, level: usize) -> Result<bool, FileError> {
        let stream = &self.stream;
        let needs_tail = (self.has_wrapped || stream.has_left_loop()) && self.next[TAIL] < stream.frames;
        let (ring, end) = if needs_tail && stream.frames_in(TAIL) < level {
            (TAIL, stream.frames)
        } else if !stream.has_left_loop() && stream.frames_in(LOOP) < level {
            (LOOP, stream.lap.end)
        } else {
            return Ok(false);
        };
        let wanted = self.next[ring]..end.min(self.next[ring] + PIECE as u64);
        if wanted != self.held {
            self.piece.resize((wanted.end - wanted.start) as usize * stream.channels, 0.0);
            self.file.seek(wanted.start);
            self.file.read(&mut self.piece)?;
            self.held = wanted;
        }
        self.rings[ring].push_slice(&self.piece);
        self.next[ring] = self.held.end;
        if ring == LOOP && self.held.end == end {
            (self.next[LOOP], self.has_wrapped) = (stream.lap.start, true);
        }
        Ok(true)
    }
}
