//! A source whose buffer is a streamed file. The source's position is a frame of the file, as for any buffer; the
//! mixer's counts the frames of one stream source, and each play or seek starts a new one.
//!
//! Starting one takes milliseconds of seeking and decoding, so it is done outside the lock. Meanwhile the source is
//! playing but has no voice, and neither have the sources that are to start on the same frame.

use crate::mixer::{NodeSound, Position, QueueNode};
use crate::objects::ids::{ContextId, SourceId};
use crate::streaming::{FileRequest, FileStream, ReadAhead};
use crate::{Result, StreamedFile, Streamer};
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct AttachedFile {
    file: Arc<StreamedFile>,
    loop_points: Range<i64>,
    /// Kept through a pause.
    play: Option<FilePlay>,
}

pub(crate) struct FilePlay {
    stream: Arc<FileStream>,
    node: Arc<QueueNode>,
    /// Where it was last seen, in the stream source and in the file.
    in_stream: Position,
    in_file: Position,
}

/// Its voice is freed only by some later call, which the decoding must not wait for.
impl Drop for FilePlay {
    fn drop(&mut self) {
        self.stream.end();
    }
}

impl AttachedFile {
    pub fn new(file: Arc<StreamedFile>, loop_points: Range<i64>) -> Self {
        Self { file, loop_points, play: None }
    }

    pub fn frames(&self) -> i64 {
        self.file.frames as i64
    }

    pub fn rate(&self) -> u32 {
        self.file.format.rate
    }

    /// The node and the position that a voice starts at, if the play that it has is at `in_file`.
    pub fn ready_at(&self, in_file: Position) -> Option<(Arc<QueueNode>, Position)> {
        let play = self.play.as_ref().filter(|play| play.in_file == in_file)?;
        Some((Arc::clone(&play.node), play.in_stream))
    }

    /// What to open for a play from `in_file` on. A negative position is a delay, which the mixer sits out.
    pub fn request(&self, in_file: Position, looping: bool, read_ahead: ReadAhead) -> FileRequest {
        let lap = self.loop_points.start as u64..self.loop_points.end as u64;
        FileRequest { file: Arc::clone(&self.file), start: in_file.frame.max(0) as u64, lap, looping, read_ahead }
    }

    #[cfg(target_family = "wasm")]
    pub fn stream(&self) -> Option<&Arc<FileStream>> {
        self.play.as_ref().map(|play| &play.stream)
    }

    pub fn begin_play(&mut self, play: FilePlay) {
        self.play = Some(play);
    }

    /// A voice that is fading out keeps its stream source until it has done.
    pub fn end_play(&mut self) {
        self.play = None;
    }

    /// The place in the file of a position that the mixer has reported.
    #[inline(never)]
    pub fn follow(&mut self, in_stream: Position) -> Position {
        let Some(play) = &mut self.play else { return in_stream };
        let frame = match u64::try_from(in_stream.frame) {
            Ok(played) => play.stream.frame_after(played) as i64,
            Err(_) => in_stream.frame,
        };
        play.in_stream = in_stream;
        play.in_file = Position { frame, ..in_stream };
        play.in_file
    }

    pub fn set_looping(&self, looping: bool) {
        if let Some(play) = &self.play {
            play.stream.set_looping(looping);
        }
    }

    /// Whether more must now be decoded ahead than before.
    pub fn set_read_ahead(&self, read_ahead: ReadAhead) -> bool {
        self.play.as_ref().is_some_and(|play| play.stream.set_read_ahead(read_ahead))
    }
}

/// A source that waits for its voice.
pub(crate) struct WaitingStart<F> {
    pub source: SourceId,
    /// The start is void unless the source still has this ticket.
    pub ticket: u64,
    pub position: Position,
    pub fade_in: bool,
    /// The file that it needs opened, if it needs one.
    pub file: Option<F>,
}

/// The sources that one call starts on one frame, of which some need a file opened.
pub struct StartOrder {
    pub(crate) context: ContextId,
    pub(crate) streamer: Streamer,
    pub(crate) starts: Vec<WaitingStart<FileRequest>>,
}

pub struct PreparedStarts {
    pub(crate) context: ContextId,
    pub(crate) starts: Vec<WaitingStart<Result<FilePlay>>>,
}

impl StartOrder {
    pub(crate) fn prepare(self) -> PreparedStarts {
        let open = |request: FileRequest, in_file: Position| {
            let (stream, source) = self.streamer.start(request)?;
            let node = QueueNode::first(NodeSound::StreamSource(source.into()), 0, None);
            Ok(FilePlay { stream, node, in_stream: Position { frame: in_file.frame.min(0), ..in_file }, in_file })
        };
        let starts = self.starts.into_iter().map(|WaitingStart { source, ticket, position, fade_in, file }| {
            WaitingStart { source, ticket, position, fade_in, file: file.map(|request| open(request, position)) }
        });
        PreparedStarts { context: self.context, starts: starts.collect() }
    }
}
