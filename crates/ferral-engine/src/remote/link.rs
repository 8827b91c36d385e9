//! The engine's end: it takes the changes in the mixer's place, and puts reports where a mixer would have left them.

use super::effects::send_slots;
use super::message::{Report, Reports, Update, Updates};
use super::sounds::{Outgoing, SentSounds};
use crate::mixer::{Cue, GroupIndex, GroupRow, OutputConfig, QueueNode, Ramped, Ramps, Row, SceneId, SourceRow};
use crate::{BufferId, Engine};
use ferral_dsp::spatial::Layout;
use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// What a handle keeps for a remote mixer, beyond its changed rows.
pub(crate) struct Outbox {
    /// For each row that has been played, the epoch of that play and how it starts.
    cues: HashMap<u32, (u64, Cue)>,
    /// The buffers that calls have had access to, and so may have new samples.
    pub buffers: BTreeSet<BufferId>,
    on_play: fn(),
}

impl Outbox {
    pub fn play(&mut self, row: Row, epoch: u64, cue: Cue) {
        self.cues.insert(row.0, (epoch, cue));
        (self.on_play)();
    }
}

/// The queue of a play, as far as the mixer has it.
struct SentQueue {
    epoch: u64,
    last: Arc<QueueNode>,
}

pub struct MixerLink {
    message: Updates,
    sounds: SentSounds,
    /// By row, for the plays that have not ended.
    queues: HashMap<u32, SentQueue>,
    output: Option<OutputConfig>,
    tap: Option<HeapProd<f32>>,
    /// The frames that the mixer's own tap had dropped at the last report.
    tap_dropped: u64,
    is_playing: bool,
}

impl MixerLink {
    /// Takes the place of the mixer of an engine that has no objects yet. `on_play` is called under the engine's lock
    /// whenever a source starts.
    pub fn new(engine: &mut Engine, on_play: fn()) -> Self {
        engine.mixer_mut().outbox = Some(Outbox { cues: HashMap::new(), buffers: BTreeSet::new(), on_play });
        Self {
            message: Updates::default(),
            sounds: SentSounds::default(),
            queues: HashMap::new(),
            output: None,
            tap: None,
            tap_dropped: 0,
            is_playing: false,
        }
    }

    /// Sends the changes to sources, listeners and slots, as one batch. If there are many samples, it takes several
    /// messages. With `is_thorough`, it also looks at all that plays and all that was sent, for what has been queued,
    /// pushed, decoded or deleted.
    pub fn send(&mut self, engine: &mut Engine, is_playing: bool, is_thorough: bool, post: &mut dyn FnMut(&Updates)) {
        let mut message = std::mem::take(&mut self.message);
        let mut out = Outgoing::new(&mut message, post);
        self.send_output(engine, &mut out);
        self.sounds.send_buffers(engine, &mut out);
        self.sounds.feed_streams(&mut out);
        engine.mixer_mut().pending.listeners.drain(|index, _, listener| {
            out.add(Update::ListenerProps(SceneId(index as u32), *listener));
        });
        engine.mixer_mut().pending.groups.drain(|index, dirty, row| {
            send_ramps(&row.ramps, &mut out);
            out.add(Update::Group {
                group: GroupIndex(index as _),
                props: row.props,
                is_new: dirty & GroupRow::NEW != 0,
            });
        });
        send_slots(engine.mixer_mut(), &mut out);
        self.send_sources(engine, &mut out);
        if is_thorough {
            for (row, queue) in &mut self.queues {
                queue.send_new_nodes(Row(*row), &mut self.sounds, &mut out);
            }
            self.sounds.forget_freed(&mut out);
        }
        out.commit(is_playing, std::mem::replace(&mut self.is_playing, is_playing) != is_playing);
        self.message = message;
    }

    fn send_output(&mut self, engine: &mut Engine, out: &mut Outgoing) {
        let handle = engine.mixer_mut();
        handle.pending.stage = None;
        if self.output.as_ref() != Some(handle.output()) {
            // The rest comes from settings, which a page does not have.
            let OutputConfig { rate, ref layout, limiter, gain, .. } = *self.output.insert(handle.output().clone());
            let has_hrtf = matches!(layout, Layout::Headphones(_));
            out.add(Update::Output { rate, channels: layout.channels(), has_hrtf, limiter, gain });
        }
        let tap = std::mem::take(&mut handle.pending.tap);
        if tap.is_pending {
            self.tap = tap.value;
            out.add(Update::Tap(self.tap.as_ref().map_or(0, |ring| ring.capacity().get())));
        }
    }

    fn send_sources(&mut self, engine: &mut Engine, out: &mut Outgoing) {
        let handle = engine.mixer_mut();
        let mut fronts = Vec::new();
        // These belong to the row's newest voice, so they follow its play.
        let mut traced = Vec::new();
        let mut ramps = Vec::new();
        handle.pending.sources.drain(|index, dirty, source| {
            let row = Row(index as u32);
            if dirty & SourceRow::VOICE != 0 {
                self.queues.remove(&row.0);
                out.add(Update::Source(row, source.props));
                out.add(Update::Release(row));
            } else if !self.queues.contains_key(&row.0) {
                // It has no voice, and its next play brings all its properties.
            } else if dirty & SourceRow::PROPS != 0 {
                out.add(Update::Source(row, source.props));
            } else if dirty & SourceRow::MOTION != 0 {
                out.message.entries.push((row, source.props.motion));
            }
            ramps.extend(source.ramps.take().filter(|_| dirty & SourceRow::RAMPS != 0).map(|ramps| (row, ramps)));
            if dirty & SourceRow::CHANNELS != 0 {
                source.larger_channels = Vec::new();
                traced.push(Update::RoomForArrivals(row));
            }
            if let Some(arrivals) = source.arrivals.filter(|_| dirty & SourceRow::ARRIVALS != 0) {
                traced.push(Update::Arrivals(row, arrivals));
            }
            fronts.extend(source.front.take().map(|front| (row, front)));
        });
        let cues = handle.outbox.as_mut().map(|outbox| std::mem::take(&mut outbox.cues)).unwrap_or_default();
        for (row, (epoch, cue)) in cues {
            if engine.mixer().plays[row as usize].epoch == epoch {
                self.send_play(engine, Row(row), epoch, cue, out);
            }
        }
        for (row, ramps) in ramps.iter().filter(|(row, _)| self.queues.contains_key(&row.0)) {
            send_ramps(ramps, out);
            out.add(Update::Ramps(*row));
        }
        traced.into_iter().for_each(|update| out.add(update));
        for (row, front) in fronts {
            if let Some(queue) = self.queues.get_mut(&row.0) {
                queue.send_new_nodes(row, &mut self.sounds, out);
                out.add(Update::Front { row, span: [front.start(), front.end()] });
            }
        }
    }

    fn send_play(&mut self, engine: &mut Engine, row: Row, epoch: u64, cue: Cue, out: &mut Outgoing) {
        let Cue { scene, format, front, node, position, fade_in, start } = cue;
        self.sounds.start_stream(engine, row, &front.sound, out);
        let sound = self.sounds.key_of(&front.sound, out);
        let loop_points = front.loop_points.as_ref().map(|points| [points.start, points.end]);
        out.add(Update::FirstNode { row, epoch, sound, start: front.start(), loop_points });

        let nodes = std::iter::successors(Some(&front), |node| node.next.get());
        let skipped = nodes.take_while(|earlier| !Arc::ptr_eq(earlier, &node)).count();
        let mut queue = SentQueue { epoch, last: front };
        queue.send_new_nodes(row, &mut self.sounds, out);
        self.queues.insert(row.0, queue);
        out.add(Update::Play { row, scene, format, skipped, position, fade_in, start });
    }

    /// Takes in what the mixer has done. Returns the frames that it has rendered, and the time that they took.
    pub fn receive(&mut self, engine: &mut Engine, reports: &Reports) -> (usize, Duration) {
        let handle = engine.mixer();
        let status = handle.status();
        let mut work = (0, Duration::ZERO);
        for report in &reports.records {
            match *report {
                Report::Status { clock, voices, peak, reduction_db, tap_dropped } => {
                    status.publish(clock, || voices);
                    status.meter(peak, 10f32.powf(reduction_db / 20.0));
                    let before = std::mem::replace(&mut self.tap_dropped, tap_dropped);
                    status.tap_dropped.fetch_add(tap_dropped - before, Relaxed);
                }
                Report::Work { frames, busy } => work = (frames, busy),
                Report::Tapped(span) => {
                    let Some(ring) = &mut self.tap else { continue };
                    let samples = reports.floats_of(span);
                    // The ring and every read of it are whole frames, so its room is too.
                    let dropped = samples.len() - ring.push_slice(&samples);
                    status.tap_dropped.fetch_add((dropped / handle.output().layout.channels().count()) as u64, Relaxed);
                }
                Report::PushStream(..) | Report::Trail(..) | Report::File(..) => {
                    self.sounds.receive(report, engine.streamer());
                }
            }
        }
        for &(row, epoch, progress) in &reports.entries {
            handle.plays[row.0 as usize].report.publish(epoch, progress);
            if progress.ended && self.queues.get(&row.0).is_some_and(|queue| queue.epoch == epoch) {
                self.queues.remove(&row.0);
            }
        }
        work
    }
}

fn send_ramps(ramps: &Ramps, out: &mut Outgoing) {
    for property in [Ramped::Gain, Ramped::Pitch] {
        for ramp in &ramps.of(property).0 {
            out.add(Update::Ramp(property, *ramp));
        }
    }
}

impl SentQueue {
    fn send_new_nodes(&mut self, row: Row, sounds: &mut SentSounds, out: &mut Outgoing) {
        while let Some(next) = self.last.next.get().cloned() {
            let sound = sounds.key_of(&next.sound, out);
            out.add(Update::NextNode { row, sound });
            self.last = next;
        }
    }
}
