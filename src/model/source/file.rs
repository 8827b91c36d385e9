//! A source whose buffer is a streamed file. The source's position is a frame of the file, as for any buffer; the
//! mixer's counts the frames of one feed, and each play or seek starts a new feed.

use crate::model::streamer::{FileStream, Streamer};
use ferral_engine::mixer::{Position, QueueNode, Sound};
use ferral_io::files::SoundFile;
use std::ops::Range;
use std::sync::Arc;

pub struct AttachedFile {
    file: Arc<SoundFile>,
    loop_points: Range<i64>,
    /// Kept through a pause.
    play: Option<Play>,
}

struct Play {
    stream: Arc<FileStream>,
    link: Arc<QueueNode>,
    /// Where it was last seen, in the feed and in the file.
    in_feed: Position,
    in_file: Position,
}

/// Its voice is freed only by some later call, which the decoding thread must not wait for.
impl Drop for Play {
    fn drop(&mut self) {
        self.stream.end();
    }
}

impl AttachedFile {
    pub fn new(file: Arc<SoundFile>, loop_points: Range<i64>) -> Self {
        Self { file, loop_points, play: None }
    }

    pub fn frames(&self) -> i64 {
        self.file.info().frames as i64
    }

    /// The link and the position that a voice starts at. A file that fails gives a link that ends at once.
    pub fn cue(&mut self, streamer: &Streamer, in_file: Position, looping: bool) -> (Arc<QueueNode>, Position) {
        if self.play.as_ref().is_none_or(|play| play.in_file != in_file) {
            // A negative position is a delay, which the mixer sits out.
            let in_feed = Position { frame: in_file.frame.min(0), ..in_file };
            let lap = self.loop_points.start as u64..self.loop_points.end as u64;
            let started = streamer.start(&self.file, in_file.frame.max(0) as u64, lap, looping);
            self.play = started.inspect_err(|error| log::error!("a streamed file cannot start: {error}")).ok().map(
                |(stream, feed)| Play {
                    stream,
                    link: QueueNode::first(Sound::StreamSource(feed.into()), 0, None),
                    in_feed,
                    in_file,
                },
            );
        }
        match &self.play {
            Some(play) => (Arc::clone(&play.link), play.in_feed),
            None => (QueueNode::first(Sound::Empty, 0, None), Position::default()),
        }
    }

    /// The place in the file of a position that the mixer has reported.
    #[inline(never)]
    pub fn follow(&mut self, in_feed: Position) -> Position {
        let Some(play) = &mut self.play else { return in_feed };
        let frame = u64::try_from(in_feed.frame).map_or(in_feed.frame, |played| play.stream.frame_after(played) as i64);
        (play.in_feed, play.in_file) = (in_feed, Position { frame, ..in_feed });
        play.in_file
    }

    pub fn set_looping(&self, looping: bool) {
        self.play.iter().for_each(|play| play.stream.set_looping(looping));
    }

    /// A voice that is fading out keeps its feed until it has done.
    pub fn end_play(&mut self) {
        self.play = None;
    }
}
