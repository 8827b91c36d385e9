//! The decoding end of a stream's rings. Runs wherever the host decodes, and at first on the thread that plays.

use super::ring::RingWriter;
use super::stream::{FileReader, FileStream, LOOP, PIECE_FRAMES, TAIL};
use crate::Result;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(super) struct Filler {
    stream: Arc<FileStream>,
    reader: Box<dyn FileReader>,
    writers: [RingWriter; 2],
    /// The frame of the file that each ring takes next.
    next: [u64; 2],
    has_wrapped: bool,
    /// The frames that each ring held when it was last looked at.
    left_with: [usize; 2],
    /// The frames that were decoded last. A loop that fits is decoded only once.
    piece: Vec<f32>,
    held: Range<u64>,
}

impl Filler {
    pub fn new(stream: Arc<FileStream>, reader: Box<dyn FileReader>) -> Self {
        Self {
            next: [stream.start, stream.tail().start],
            stream,
            reader,
            writers: Default::default(),
            has_wrapped: false,
            left_with: [0; 2],
            piece: Vec::new(),
            held: 0..0,
        }
    }

    pub fn is_heard(&self) -> bool {
        !self.stream.is_over.load(Ordering::Relaxed)
    }

    /// Adds a piece to a ring that is not full, or returns false. An error ends the sound.
    pub fn advance(&mut self) -> bool {
        if self.stream.has_failed.load(Ordering::Relaxed) || !self.is_heard() {
            return false;
        }
        // More may have been taken than was foreseen: by a Doppler shift, or because this thread was kept waiting.
        for ring in [LOOP, TAIL] {
            let taken = self.left_with[ring].saturating_sub(self.stream.frames_in(ring));
            self.stream.keep_ahead(2 * taken);
        }
        let outcome = self.decode_toward(self.stream.ahead());
        self.left_with = [LOOP, TAIL].map(|ring| self.stream.frames_in(ring));
        outcome.unwrap_or_else(|error| {
            log::error!("a streamed file stops early: {error}");
            self.stream.has_failed.store(true, Ordering::Release);
            false
        })
    }

    /// Adds a piece to a ring that holds fewer frames than `level`. False if none needs one.
    pub fn decode_toward(&mut self, level: usize) -> Result<bool> {
        let stream = &self.stream;
        let needs_tail = (self.has_wrapped || stream.has_left_loop()) && self.next[TAIL] < stream.frames;
        let (ring, end) = if needs_tail && stream.frames_in(TAIL) < level {
            (TAIL, stream.frames)
        } else if !stream.has_left_loop() && stream.frames_in(LOOP) < level {
            (LOOP, stream.lap.end)
        } else {
            return Ok(false);
        };
        let wanted = self.next[ring]..end.min(self.next[ring] + PIECE_FRAMES as u64);
        if wanted != self.held {
            self.piece.resize((wanted.end - wanted.start) as usize * stream.channels, 0.0);
            self.reader.read_at(wanted.start, &mut self.piece)?;
            self.held = wanted;
        }
        self.writers[ring].push(&stream.rings[ring], &self.piece, (stream.ahead() + PIECE_FRAMES) * stream.channels)?;
        self.next[ring] = self.held.end;
        if ring == LOOP && self.held.end == end {
            self.next[LOOP] = stream.lap.start;
            self.has_wrapped = true;
        }
        Ok(true)
    }
}
