//! The mixer's end. Its thread is the only one there, so between two blocks it also does what calling threads do
//! elsewhere: it makes voices, clips and effects, and frees them.

use super::effects::ArrivingEffect;
use super::message::{Report, Reports, SoundKey, Update, Updates};
use crate::mixer::{Cue, Mixer, MixerHandle, NodeSound, OutputConfig, PushStream, QueueNode, Ramps, Row, Trail};
use crate::streaming::remote::RemoteFile;
use ferral_dsp::kernels::Resampler;
use ferral_dsp::pcm::{ArrivingClip, Channels, Clip, SampleType};
use ferral_dsp::spatial::{Hrtf, Layout};
use ringbuf::traits::{Consumer, Split};
use ringbuf::{HeapCons, HeapRb};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

/// The queue of a play that has not been reported as ended.
struct RemoteQueue {
    /// The engine's number for the play.
    epoch: u64,
    first: Arc<QueueNode>,
    last: Arc<QueueNode>,
}

impl RemoteQueue {
    fn nodes(&self) -> impl Iterator<Item = &Arc<QueueNode>> {
        std::iter::successors(Some(&self.first), |node| node.next.get())
    }
}

/// What is behind a stream source.
enum RemotePlay {
    /// With the number of the last step that has been reported.
    Pushed(Arc<Trail>, usize),
    File(RemoteFile),
}

pub struct RemoteMixer {
    handle: MixerHandle,
    mixer: Mixer,
    /// By row.
    queues: HashMap<u32, RemoteQueue>,
    /// One for which there was no memory is missing, and plays as an empty sound.
    sounds: HashMap<SoundKey, NodeSound>,
    arriving: Option<ArrivingClip>,
    effect: ArrivingEffect,
    /// Those that have come for the next group or source.
    ramps: Ramps,
    push_streams: HashMap<SoundKey, PushStream>,
    plays: HashMap<SoundKey, RemotePlay>,
    tap: Option<HeapCons<f32>>,
    /// No batch is half applied, so the mixer may take the handle's changes.
    is_committed: bool,
    is_playing: bool,
    /// The last block was rendered, and not left silent for a pause.
    was_playing: bool,
    /// Since the last report.
    frames: usize,
}

impl RemoteMixer {
    /// A paused stereo mixer.
    pub fn new(rate: u32) -> Self {
        make_tables(Resampler::DEFAULT);
        let (handle, mixer) = MixerHandle::new(OutputConfig::new(rate, Layout::Channels(Channels::Stereo)));
        Self {
            handle,
            mixer,
            queues: HashMap::new(),
            sounds: HashMap::new(),
            arriving: None,
            effect: ArrivingEffect::default(),
            ramps: Ramps::default(),
            push_streams: HashMap::new(),
            plays: HashMap::new(),
            tap: None,
            is_committed: true,
            is_playing: false,
            was_playing: false,
            frames: 0,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn pause(&mut self) {
        self.is_playing = false;
    }

    pub fn apply(&mut self, updates: &Updates) {
        self.is_committed = false;
        for update in &updates.records {
            self.apply_one(update, updates);
        }
        for &(row, motion) in &updates.entries {
            *self.handle.motion_mut(row) = motion;
        }
    }

    fn apply_one(&mut self, update: &Update, message: &Updates) {
        let handle = &mut self.handle;
        match *update {
            Update::Output { rate, channels, has_hrtf, limiter, gain } => {
                let layout = if has_hrtf { Layout::Headphones(Hrtf::built_in()) } else { Layout::Channels(channels) };
                handle.set_output(OutputConfig { limiter, gain, ..OutputConfig::new(rate, layout) });
            }
            Update::Tap(samples) => {
                let ring = (samples > 0).then(|| HeapRb::try_new(samples).ok()).flatten();
                let (filled, emptied) = ring.map(Split::split).unzip();
                handle.set_tap(filled);
                self.tap = emptied;
            }
            Update::ListenerProps(scene, listener) => {
                handle.add_scene(scene);
                *handle.listener_mut(scene) = listener;
            }
            Update::Slot(slot, props) => {
                if usize::from(slot.0) >= handle.pending.slots.rows.len() {
                    handle.reset_slot(slot);
                }
                *handle.slot_mut(slot) = props;
            }
            Update::Effect { .. }
            | Update::Response(..)
            | Update::BeginConvolution(_)
            | Update::ConvolutionTable(..) => {
                self.effect.apply(update, message, handle);
            }
            Update::Ramp(property, ramp) => self.ramps.of_mut(property).0.push(ramp),
            Update::Ramps(row) => handle.set_ramps(row, &std::mem::take(&mut self.ramps)),
            Update::Group { group, props, is_new } => {
                if is_new {
                    handle.reset_group(group);
                }
                handle.set_group(group, props, &std::mem::take(&mut self.ramps));
            }
            Update::Source(row, props) => {
                make_tables(props.resampler);
                handle.add_source(row, &props);
                *handle.props_mut(row) = props;
            }
            Update::RoomForArrivals(row) => handle.make_room_for_arrivals(row),
            Update::Arrivals(row, arrivals) => {
                _ = handle.set_arrivals(row, handle.plays[row.0 as usize].epoch, arrivals)
            }
            Update::Release(row) => {
                handle.release(row);
                self.queues.remove(&row.0);
            }
            Update::FirstNode { row, epoch, sound, start, loop_points } => {
                let sound = self.sound(sound);
                let loop_points = loop_points.filter(|_| sound.frames() > 0).map(|[start, end]| start..end);
                let first = QueueNode::first(sound, start, loop_points);
                self.queues.insert(row.0, RemoteQueue { epoch, last: Arc::clone(&first), first });
            }
            Update::NextNode { row, sound } => {
                let sound = self.sound(sound);
                if let Some(queue) = self.queues.get_mut(&row.0) {
                    queue.last = queue.last.append(sound, None);
                }
            }
            Update::Play { row, scene, format, skipped, position, fade_in, start } => {
                let Some(queue) = self.queues.get(&row.0) else { return };
                let front = Arc::clone(&queue.first);
                let node = Arc::clone(queue.nodes().nth(skipped).unwrap_or(&front));
                handle.play(row, Cue { scene, format, front, node, position, fade_in, start });
            }
            Update::Front { row, span } => {
                let Some(queue) = self.queues.get_mut(&row.0) else { return };
                let Some(first) = queue.nodes().find(|node| [node.start(), node.end()] == span).cloned() else {
                    return;
                };
                handle.set_front(row, Arc::clone(&first));
                queue.first = first;
            }
            Update::Commit { is_playing } => {
                self.is_committed = true;
                self.is_playing = is_playing;
            }
            _ => self.apply_to_sounds(update, message),
        }
    }

    fn apply_to_sounds(&mut self, update: &Update, message: &Updates) {
        match *update {
            Update::BeginClip { format, frames } => self.arriving = ArrivingClip::new(format, frames).ok(),
            Update::Samples(samples) => {
                self.arriving.iter_mut().for_each(|clip| clip.extend(message.bytes_of(samples)))
            }
            Update::EndClip(key) => match self.arriving.take() {
                Some(clip) => _ = self.sounds.insert(key, NodeSound::Clip(Arc::new(clip.finish()))),
                None => log::error!("the mixer has no memory for a buffer, which will be silent"),
            },
            Update::Rewrite { clip, first_frame, samples } => {
                if let Some(NodeSound::Clip(clip)) = self.sounds.get_mut(&clip) {
                    _ = Clip::write(clip, first_frame, message.bytes_of(samples));
                }
            }
            Update::NewPushStream { stream, format, length } => {
                self.push_streams.extend(PushStream::new(format, length).map(|new| (stream, new)));
            }
            Update::Push { stream, orders, frames } => {
                self.push_streams.get(&stream).inspect(|stream| stream.obey(orders, message.bytes_of(frames)));
            }
            Update::PlayPushStream { play, stream } => {
                let Some((source, trail)) = self.push_streams.get(&stream).map(PushStream::start) else { return };
                self.sounds.insert(play, NodeSound::StreamSource(Arc::new(source)));
                self.plays.insert(play, RemotePlay::Pushed(trail, 0));
            }
            Update::PlayFile { play, plan } => {
                let (file, source) = RemoteFile::new(plan);
                self.sounds.insert(play, NodeSound::StreamSource(Arc::new(source)));
                self.plays.insert(play, RemotePlay::File(file));
            }
            Update::FeedFile { play, orders, rings } => {
                if let Some(RemotePlay::File(file)) = self.plays.get_mut(&play) {
                    file.obey(orders, rings.map(|samples| message.floats_of(samples)));
                }
            }
            Update::Forget(key) => {
                self.push_streams.remove(&key);
                let sound = self.sounds.remove(&key);
                // A voice that fades out must not take the frames that were pushed for the next play.
                if let (Some(RemotePlay::Pushed(..)), Some(NodeSound::StreamSource(source))) =
                    (self.plays.remove(&key), sound)
                {
                    source.close();
                }
            }
            _ => {}
        }
    }

    fn sound(&self, key: Option<SoundKey>) -> NodeSound {
        key.and_then(|key| self.sounds.get(&key)).cloned().unwrap_or(NodeSound::Empty)
    }

    /// Fills `out` with the next interleaved frames. A pause or a resume fades over them.
    pub fn render(&mut self, out: &mut [f32]) {
        let was_playing = std::mem::replace(&mut self.was_playing, self.is_playing);
        if !was_playing && !self.is_playing {
            return out.fill(0.0);
        }
        let is_first = self.handle.status().clock().is_zero();
        if self.is_committed && was_playing {
            self.mixer.sync(&mut self.handle);
        } else if self.is_committed {
            self.mixer.restart(&mut self.handle);
        }
        self.mixer.warm_up(out.len() / self.mixer.channels());
        self.mixer.render(bytemuck::cast_slice_mut(out), SampleType::F32);
        drop(self.handle.tidy());

        let channels = self.mixer.channels();
        let frames = out.len() / channels;
        self.frames += frames;
        if was_playing != self.is_playing && !is_first {
            for (index, frame) in out.chunks_exact_mut(channels).enumerate() {
                let share = index as f32 / frames as f32;
                let gain = if self.is_playing { share } else { 1.0 - share };
                frame.iter_mut().for_each(|sample| *sample *= gain);
            }
        }
    }

    /// Writes what has happened since the last report, of which the host has seen the renders take `busy`. It writes
    /// nothing if nothing has been rendered.
    pub fn report(&mut self, busy: Duration, reports: &mut Reports) {
        if self.frames == 0 {
            return;
        }
        let status = self.handle.status();
        reports.records.push(Report::Status {
            clock: status.clock(),
            voices: status.voices(),
            peak: status.take_peak(),
            reduction_db: status.take_reduction(),
            tap_dropped: status.tap_dropped(),
        });
        reports.records.push(Report::Work { frames: std::mem::take(&mut self.frames), busy });
        if let Some(tap) = &mut self.tap {
            let samples: Vec<f32> = tap.pop_iter().collect();
            let span = reports.attach_floats(&samples);
            reports.records.push(Report::Tapped(span));
        }
        reports.records.extend(self.push_streams.iter().map(|(key, stream)| Report::PushStream(*key, stream.news())));
        for (key, play) in &mut self.plays {
            match play {
                RemotePlay::Pushed(trail, seen) => {
                    reports.records.extend(trail.steps_after(seen).map(|step| Report::Trail(*key, step)));
                }
                RemotePlay::File(file) => reports.records.push(Report::File(*key, file.news())),
            }
        }
        self.queues.retain(|row, queue| {
            let Some(progress) = self.handle.progress(Row(*row)) else { return true };
            reports.entries.push((Row(*row), queue.epoch, progress));
            !progress.ended
        });
    }
}

/// The engine's side made a resampler's tables when it was chosen, but in its own memory.
fn make_tables(resampler: Resampler) {
    Resampler::from_index(resampler.index());
}
