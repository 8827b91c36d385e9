//! Keeps the sound of each level up to date, in three steps: gather what has changed under the engine's lock, trace it
//! outside, and hand the results to the mixer under the lock again.

// Without the feature no context has a level, and so none of this runs.
#![cfg_attr(not(feature = "geometry"), allow(dead_code, unused_imports))]

use super::context::ContextView;
use super::ids::{ContextId, SourceId};
use super::room_reverb::RoomReverb;
#[cfg(feature = "geometry")]
use crate::geometry::Tracer;
use crate::geometry::{Arrivals, MeshBuild, MeshData, RoomAcoustics, TracedSource};
use crate::mixer::{ListenerProps, SceneLevel};
use crate::{Engine, Id};
use ferral_dsp::effects::Effect;
use ferral_dsp::spatial::Vec3;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// How often a level is traced. A new sound is traced at once.
const TRACING_INTERVAL: Duration = Duration::from_millis(10);
/// The same while no sound plays in it and nothing changes. It only has to notice that the listener has set off.
const IDLE_TRACING_INTERVAL: Duration = Duration::from_millis(100);

/// How one source sounds now.
struct TracedChange {
    source: SourceId,
    play: u64,
    arrivals: Arrivals,
    /// Its part of `TracingJob::points`.
    path: Range<usize>,
}

/// One step of one level's tracing, which needs no lock.
pub struct TracingJob {
    context: ContextId,
    ticket: u64,
    #[cfg(feature = "geometry")]
    tracer: Tracer,
    /// `Self::trace`. Reached this way, the tracer is linked only into a program that can make a mesh.
    #[cfg(feature = "geometry")]
    step: fn(&mut Self),
    /// While a step leaves the building of large meshes to its caller, those that it has ordered.
    builds: Option<Vec<MeshBuild>>,

    // What `begin_tracing` gathers.
    elapsed: Duration,
    listener: ListenerProps,
    meshes: Vec<(usize, Option<MeshData>)>,
    sources: Vec<(SourceId, Option<TracedSource>)>,
    /// The rate for which a reverb is to be built, if one is.
    reverb_rate: Option<u32>,

    // What `finish_tracing` hands to the mixer.
    changes: Vec<TracedChange>,
    /// The points of the paths of all the `changes`.
    points: Vec<Vec3>,
    room: RoomAcoustics,
    has_new_room: bool,
    /// No sound was traced, and the tracer has nothing left to do.
    is_idle: bool,
    reverb: Option<Box<dyn Effect>>,
    /// The tracer has panicked. Every sound is then in plain view, which is better than silence.
    is_broken: bool,
}

impl TracingJob {
    pub(crate) fn new(context: ContextId, ticket: u64) -> Box<Self> {
        Box::new(Self {
            context,
            ticket,
            #[cfg(feature = "geometry")]
            tracer: Tracer::default(),
            #[cfg(feature = "geometry")]
            step: Self::trace,
            builds: None,
            elapsed: Duration::ZERO,
            listener: ListenerProps::default(),
            meshes: Vec::new(),
            sources: Vec::new(),
            reverb_rate: None,
            changes: Vec::new(),
            points: Vec::new(),
            room: RoomAcoustics::OPEN_AIR,
            has_new_room: false,
            is_idle: false,
            reverb: None,
            is_broken: false,
        })
    }

    /// Like `run`, but leaves the building of large meshes to another thread, which is to call what this returns. Until
    /// then each of those meshes is traced as it was.
    pub fn run_without_large_builds(&mut self) -> Vec<MeshBuild> {
        self.builds = Some(Vec::new());
        self.run();
        self.builds.take().unwrap_or_default()
    }

    /// Usually takes a fraction of a millisecond, but longer when it first meets a large mesh.
    pub fn run(&mut self) {
        self.changes.clear();
        self.points.clear();
        self.is_idle = self.sources.iter().all(|(_, traced)| traced.is_none());
        self.reverb = self.reverb_rate.and_then(RoomReverb::build);
        #[cfg(feature = "geometry")]
        if !self.is_broken && catch_unwind(AssertUnwindSafe(|| (self.step)(self))).is_err() {
            log::error!("a fault in Ferral has ended the tracing of a level, until all its meshes are deleted");
            self.is_broken = true;
        }
        if self.is_broken {
            self.meshes.clear();
            for (source, traced) in self.sources.drain(..) {
                let change = |TracedSource { play, .. }| TracedChange {
                    source,
                    play,
                    arrivals: Arrivals::PLAIN_VIEW,
                    path: 0..0,
                };
                self.changes.extend(traced.map(change));
            }
        }
    }

    #[cfg(feature = "geometry")]
    fn trace(&mut self) {
        let Self { tracer, changes, points, .. } = self;
        tracer.builds_in_background = self.builds.is_some();
        tracer.set_listener(self.listener.position, self.listener.meters_per_unit);
        for (index, mesh) in self.meshes.drain(..) {
            tracer.set_mesh(index, mesh);
        }
        for (source, traced) in self.sources.drain(..) {
            tracer.set_source(source.index(), traced);
        }
        let is_busy = tracer.advance(self.elapsed, |index, play, arrivals| {
            changes.push(TracedChange { source: SourceId(index as u32 + 1), play, arrivals, path: 0..0 });
        });
        self.is_idle &= !is_busy;
        if let Some(builds) = &mut self.builds {
            *builds = tracer.take_builds();
        }
        for change in changes {
            let start = points.len();
            points.extend(tracer.path(change.source.index()));
            change.path = start..points.len();
        }
        self.has_new_room = std::mem::replace(&mut self.room, tracer.room()) != tracer.room();
    }
}

/// Tracing. A client calls it again after each `tracing_interval`, and at once on `Host::level_needs_tracing`. Time is
/// that of the mixer's clock, so a render by hand always sounds the same.
impl Engine {
    /// Whether any context has a mesh.
    #[inline]
    pub fn has_levels(&self) -> bool {
        self.contexts.iter().any(|context| context.level.is_some())
    }

    /// The time until the next step. None if there is no level.
    pub fn tracing_interval(&self) -> Option<Duration> {
        let levels = self.contexts.iter().filter_map(|context| context.level.as_deref());
        levels.map(|level| if level.is_idle { IDLE_TRACING_INTERVAL } else { TRACING_INTERVAL }).min()
    }

    /// The jobs that are due. Each is to be run, and then given to `finish_tracing`.
    pub fn begin_tracing(&mut self) -> Vec<Box<TracingJob>> {
        let mut jobs = Vec::new();
        self.each_context(|context| jobs.extend(context.begin_tracing()));
        jobs
    }

    pub fn finish_tracing(&mut self, job: Box<TracingJob>) {
        match self.context(job.context) {
            Some(mut context) => context.finish_tracing(job),
            None => self.tasks().discard(job),
        }
    }
}

impl ContextView<'_> {
    fn begin_tracing(&mut self) -> Option<Box<TracingJob>> {
        let level = self.context.level.as_deref_mut()?;
        let mixer = &self.shared.mixer;
        let now = mixer.status().clock();
        let elapsed = now.saturating_sub(level.traced_at);
        let rate = mixer.output().rate;
        if elapsed < TRACING_INTERVAL / 2
            && !level.has_new_play
            && level.untraced.is_empty()
            && level.reverb_rate == rate
        {
            return None;
        }
        let mut job = level.job.take()?;
        level.has_new_play = false;
        level.traced_at = now;
        job.elapsed = elapsed;
        job.listener = *mixer.listener(self.context.scene);
        job.reverb_rate = (level.reverb_rate != rate).then_some(rate);
        job.meshes.extend(std::mem::take(&mut level.untraced).into_iter().map(|(id, mesh)| (id.index(), mesh)));
        level.playing.retain(|&id, _| {
            // The row of a deleted source may have gone to another context.
            let is_playing = mixer.is_playing_in(id.row(), self.context.scene);
            job.sources.push((id, mixer.traced_source(id.row()).filter(|_| is_playing)));
            is_playing
        });
        Some(job)
    }

    fn finish_tracing(&mut self, mut job: Box<TracingJob>) {
        let Some(level) = self.context.level.as_deref_mut().filter(|level| level.ticket == job.ticket) else {
            return self.shared.tasks.discard(job);
        };
        let mixer = &mut self.shared.mixer;
        for change in &job.changes {
            if mixer.set_arrivals(change.source.row(), change.play, change.arrivals)
                && let Some(path) = level.playing.get_mut(&change.source)
            {
                path.clear();
                path.extend_from_slice(&job.points[change.path.clone()]);
            }
        }

        let mut scene_level = None;
        if job.has_new_room || job.reverb_rate.is_some() {
            let (slot, reverb) = (level.reverb.place(), RoomReverb::of(&job.room));
            match job.reverb_rate {
                Some(rate) => {
                    mixer.load(slot, &reverb.settings, job.reverb.take());
                    level.reverb_rate = rate;
                }
                None if reverb.gain > 0.0 => mixer.tune(slot, &reverb.settings),
                None => {}
            }
            mixer.slot_mut(slot).gain = reverb.gain;
            level.decay = reverb.decay;
            scene_level = Some(SceneLevel { reverb: (reverb.gain > 0.0).then_some(slot), room_size: reverb.size });
        }
        level.is_idle = job.is_idle && level.untraced.is_empty();
        level.job = Some(job);
        if scene_level.is_some() {
            self.set_scene_level(scene_level);
        }
    }
}
