//! A file that is decoded here and played by a mixer in another address space, from a copy of its two rings.

use super::Streamer;
use super::drainer::Drainer;
use super::ring::{RingReader, RingWriter};
use super::stream::{FileStream, LOOP, TAIL};
use crate::mixer::StreamSource;
use ferral_dsp::pcm::Format;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far the copy is kept ahead of the mixer, and so for how long the decoding side may stall.
const LEAD_SECONDS: usize = 3;

/// What a copy is made from.
#[derive(Clone, Copy)]
pub struct FilePlan {
    format: Format,
    start: u64,
    lap: [u64; 2],
    frames: u64,
    exit: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct FileOrders {
    looping: bool,
    has_failed: bool,
}

/// What the mixer has done with the copy.
#[derive(Clone, Copy)]
pub struct FileNews {
    /// The samples that have left each ring.
    taken: [u64; 2],
    exit: u64,
    is_over: bool,
    /// Since the last news.
    underruns: u64,
}

/// Empties a stream's rings in the mixer's place.
pub(crate) struct FileFeed {
    stream: Arc<FileStream>,
    readers: [RingReader; 2],
    /// In samples, as are the next two.
    lead: usize,
    sent: [u64; 2],
    taken: [u64; 2],
    orders: Option<FileOrders>,
}

impl FileFeed {
    pub fn new(stream: &Arc<FileStream>, format: Format) -> (Self, FilePlan) {
        let plan = FilePlan {
            format: format.in_floats(),
            start: stream.start,
            lap: [stream.lap.start, stream.lap.end],
            frames: stream.frames,
            exit: stream.exit.load(Relaxed),
        };
        let feed = Self {
            stream: Arc::clone(stream),
            readers: Default::default(),
            lead: LEAD_SECONDS * format.rate as usize * stream.channels,
            sent: [0; 2],
            taken: [0; 2],
            orders: None,
        };
        (feed, plan)
    }

    /// The orders and the samples of each ring that the copy has yet to be given, if there are any.
    pub fn take_changes(&mut self) -> Option<(FileOrders, [Vec<f32>; 2])> {
        let has_failed = self.stream.has_failed.load(Relaxed);
        let rings = [LOOP, TAIL].map(|ring| self.take_samples(ring, has_failed));
        let orders = FileOrders { looping: self.stream.looping.load(Relaxed), has_failed };
        let has_new_orders = self.orders.replace(orders) != Some(orders);
        (has_new_orders || rings.iter().any(|samples| !samples.is_empty())).then_some((orders, rings))
    }

    fn take_samples(&mut self, ring: usize, takes_all: bool) -> Vec<f32> {
        let stream = &self.stream;
        let here = stream.rings[ring].samples();
        let there = (self.sent[ring] - self.taken[ring]) as usize;
        let ahead = stream.ahead() * stream.channels;
        let count = if takes_all || there < ahead / 2 {
            here
        } else {
            // A ring that is found more than half empty is made larger, so the lead is built up a little at a time.
            let kept = (stream.ahead() * 2 / 3) * stream.channels;
            here.saturating_sub(kept).min(self.lead.max(ahead).saturating_sub(there))
        };
        let mut samples = vec![0.0; count];
        self.readers[ring].pop(&stream.rings[ring], &mut samples);
        self.sent[ring] += count as u64;
        samples
    }

    pub fn receive(&mut self, news: FileNews, streamer: &Streamer) {
        self.taken = news.taken;
        self.stream.exit.store(news.exit, Relaxed);
        streamer.underruns.fetch_add(news.underruns, Relaxed);
        if news.is_over {
            self.stream.end();
        }
    }
}

/// The copy, which fills its rings in the decoder's place.
pub(crate) struct RemoteFile {
    stream: Arc<FileStream>,
    writers: [RingWriter; 2],
    written: [u64; 2],
    capacity: usize,
    underruns: Arc<AtomicU64>,
}

impl RemoteFile {
    pub fn new(plan: FilePlan) -> (Self, StreamSource) {
        let channels = plan.format.channels.count();
        let stream = Arc::new(FileStream {
            start: plan.start,
            lap: plan.lap[0]..plan.lap[1],
            frames: plan.frames,
            channels,
            looping: false.into(),
            exit: plan.exit.into(),
            has_failed: false.into(),
            is_over: false.into(),
            ahead: 0.into(),
            rings: Default::default(),
        });
        let underruns = Arc::<AtomicU64>::default();
        let source =
            StreamSource::new(Box::new(Drainer::new(Arc::clone(&stream), Arc::clone(&underruns))), plan.format);
        let capacity = (LEAD_SECONDS + 1) * plan.format.rate as usize * channels;
        (Self { stream, writers: Default::default(), written: [0; 2], capacity, underruns }, source)
    }

    pub fn obey(&mut self, orders: FileOrders, rings: [Vec<f32>; 2]) {
        self.stream.set_looping(orders.looping);
        let mut has_failed = orders.has_failed;
        for (ring, samples) in rings.iter().enumerate().filter(|(_, samples)| !samples.is_empty()) {
            let capacity = self.capacity.max(samples.len());
            has_failed |= self.writers[ring].push(&self.stream.rings[ring], samples, capacity).is_err();
            self.written[ring] += samples.len() as u64;
        }
        self.stream.has_failed.fetch_or(has_failed, Relaxed);
    }

    pub fn news(&self) -> FileNews {
        FileNews {
            taken: [LOOP, TAIL].map(|ring| self.written[ring] - self.stream.rings[ring].samples() as u64),
            exit: self.stream.exit.load(Relaxed),
            is_over: self.stream.is_over.load(Relaxed),
            underruns: self.underruns.swap(0, Relaxed),
        }
    }
}
