//! The sounds that a remote mixer has a copy of. Each is sent once, kept up to date, and forgotten when it is freed.

use super::message::{ByteSpan, Report, SoundKey, Update, Updates};
use crate::mixer::{NodeSound, PushFeed, PushStream, Row, StreamSource, Trail};
use crate::streaming::remote::FileFeed;
use crate::{Engine, SourceId, Streamer};
use ferral_dsp::pcm::Clip;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// The most samples in a message, in bytes. The mixer's side copies them in a small part of one block's time.
pub(super) const PIECE_BYTES: usize = 128 << 10;

/// A batch that is being sent.
pub(super) struct Outgoing<'a> {
    pub message: &'a mut Updates,
    post: &'a mut dyn FnMut(&Updates),
    has_posted: bool,
}

impl<'a> Outgoing<'a> {
    pub fn new(message: &'a mut Updates, post: &'a mut dyn FnMut(&Updates)) -> Self {
        Self { message, post, has_posted: false }
    }

    pub fn add(&mut self, update: Update) {
        self.message.records.push(update);
        if self.message.bytes.len() >= PIECE_BYTES {
            self.post();
        }
    }

    fn post(&mut self) {
        (self.post)(self.message);
        self.message.clear();
        self.has_posted = true;
    }

    /// Ends the batch. An empty one is sent only if `is_playing` has changed.
    pub fn commit(mut self, is_playing: bool, has_changed: bool) {
        if has_changed || self.has_posted || !self.message.is_empty() {
            self.message.records.push(Update::Commit { is_playing });
            self.post();
        }
    }
}

/// What is behind a stream source.
enum SentPlay {
    Pushed(Arc<Trail>),
    File(FileFeed),
}

#[derive(Default)]
pub(super) struct SentSounds {
    /// A weak reference also keeps a clip from being refilled in place, which would go unnoticed.
    clips: HashMap<SoundKey, Weak<Clip>>,
    push_streams: HashMap<SoundKey, (Weak<PushStream>, PushFeed)>,
    plays: HashMap<SoundKey, (Weak<StreamSource>, SentPlay)>,
}

fn key<T>(shared: &Arc<T>) -> SoundKey {
    SoundKey(Arc::as_ptr(shared).addr())
}

/// Sends a clip's samples in pieces of whole blocks. `update` makes the record for a piece from its first frame.
fn send_samples(clip: &Clip, out: &mut Outgoing, update: impl Fn(usize, ByteSpan) -> Update) {
    let format = clip.transfer_format();
    let size = format.byte_at(clip.frames() as u64) as usize;
    let piece = PIECE_BYTES.next_multiple_of(format.block_bytes() as usize);
    for offset in (0..size).step_by(piece) {
        let samples = out.message.attach(piece.min(size - offset), |bytes| clip.copy_kept(offset, bytes));
        out.add(update(format.frame_at(offset as u64) as usize, samples));
    }
}

impl SentSounds {
    /// Sends samples when they are uploaded, so that their first play does not wait for them.
    pub fn send_buffers(&mut self, engine: &mut Engine, out: &mut Outgoing) {
        let Some(outbox) = &mut engine.shared.mixer.outbox else { return };
        for id in std::mem::take(&mut outbox.buffers) {
            let Some(buffer) = engine.shared.buffers.find(id) else { continue };
            let is_rewritten = std::mem::take(&mut buffer.is_rewritten);
            let Some(clip) = buffer.clip() else { continue };
            if is_rewritten && self.clips.contains_key(&key(clip)) {
                send_samples(clip, out, |first_frame, samples| Update::Rewrite {
                    clip: key(clip),
                    first_frame,
                    samples,
                });
            } else {
                self.clip(clip, out);
            }
        }
    }

    /// The key of a clip, which is sent first if the mixer lacks it.
    fn clip(&mut self, clip: &Arc<Clip>, out: &mut Outgoing) -> SoundKey {
        if self.clips.insert(key(clip), Arc::downgrade(clip)).is_none() {
            out.add(Update::BeginClip { format: clip.transfer_format(), frames: clip.frames() });
            send_samples(clip, out, |_, samples| Update::Samples(samples));
            out.add(Update::EndClip(key(clip)));
        }
        key(clip)
    }

    pub fn key_of(&mut self, sound: &NodeSound, out: &mut Outgoing) -> Option<SoundKey> {
        match sound {
            NodeSound::Empty => None,
            NodeSound::Clip(clip) => Some(self.clip(clip, out)),
            NodeSound::StreamSource(play) => Some(key(play)),
        }
    }

    /// If a row is about to play a stream source that the mixer lacks, has it make one of its own.
    pub fn start_stream(&mut self, engine: &mut Engine, row: Row, sound: &NodeSound, out: &mut Outgoing) {
        let NodeSound::StreamSource(play) = sound else { return };
        let Ok(source) = engine.sources.get(SourceId(row.0 + 1)) else { return };
        if self.plays.contains_key(&key(play)) {
            return;
        }
        let buffer = source.queue.entries.front().and_then(|entry| engine.shared.buffers.get(entry.buffer?).ok());
        let file = source.queue.file.as_ref().and_then(|file| file.stream()).zip(source.queue.format);
        let sent = if let Some((stream, format)) = file {
            let (mut feed, plan) = FileFeed::new(stream, format);
            out.add(Update::PlayFile { play: key(play), plan });
            feed_file(key(play), &mut feed, out);
            SentPlay::File(feed)
        } else if let Some((stream, trail)) = buffer.and_then(|buffer| buffer.push_play()) {
            let (_, feed) = self.push_streams.entry(key(stream)).or_insert_with(|| {
                out.add(Update::NewPushStream {
                    stream: key(stream),
                    format: *stream.format(),
                    length: stream.length(),
                });
                (Arc::downgrade(stream), PushFeed::default())
            });
            feed_push_stream(stream, feed, out);
            out.add(Update::PlayPushStream { play: key(play), stream: key(stream) });
            SentPlay::Pushed(Arc::clone(trail))
        } else {
            return log::error!("a callback buffer cannot play on this device: use a push stream");
        };
        self.plays.insert(key(play), (Arc::downgrade(play), sent));
    }

    /// Sends what has been pushed or decoded since the last call.
    pub fn feed_streams(&mut self, out: &mut Outgoing) {
        for (stream, feed) in self.push_streams.values_mut() {
            if let Some(stream) = stream.upgrade() {
                feed_push_stream(&stream, feed, out);
            }
        }
        for (play, (_, sent)) in &mut self.plays {
            if let SentPlay::File(feed) = sent {
                feed_file(*play, feed, out);
            }
        }
    }

    pub fn forget_freed(&mut self, out: &mut Outgoing) {
        let mut keep = |key: &SoundKey, owners: usize| {
            if owners == 0 {
                out.add(Update::Forget(*key));
            }
            owners > 0
        };
        self.clips.retain(|key, clip| keep(key, clip.strong_count()));
        self.push_streams.retain(|key, (stream, _)| keep(key, stream.strong_count()));
        self.plays.retain(|key, (play, _)| keep(key, play.strong_count()));
    }

    /// Takes a report on a stream.
    pub fn receive(&mut self, report: &Report, streamer: &Streamer) {
        match *report {
            Report::PushStream(key, news) => {
                if let Some((stream, feed)) = self.push_streams.get_mut(&key)
                    && let Some(stream) = stream.upgrade()
                {
                    feed.receive(&stream, news);
                }
            }
            Report::Trail(key, step) => {
                if let Some((_, SentPlay::Pushed(trail))) = self.plays.get(&key) {
                    trail.follow(step);
                }
            }
            Report::File(key, news) => {
                if let Some((_, SentPlay::File(feed))) = self.plays.get_mut(&key) {
                    feed.receive(news, streamer);
                }
            }
            _ => {}
        }
    }
}

fn feed_push_stream(stream: &Arc<PushStream>, feed: &mut PushFeed, out: &mut Outgoing) {
    if let Some((orders, frames)) = feed.take_changes(stream) {
        let frames = out.message.attach(frames.len(), |bytes| bytes.copy_from_slice(&frames));
        out.add(Update::Push { stream: key(stream), orders, frames });
    }
}

fn feed_file(play: SoundKey, feed: &mut FileFeed, out: &mut Outgoing) {
    if let Some((orders, rings)) = feed.take_changes() {
        let rings = rings.map(|samples| out.message.attach_floats(&samples));
        out.add(Update::FeedFile { play, orders, rings });
    }
}
