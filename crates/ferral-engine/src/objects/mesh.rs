//! Meshes, and the level that they make up. A context has a level for as long as it has a mesh.

use super::context::ContextView;
use super::ids::{EffectSlotId, MeshId, SourceId};
use super::slot::record::SlotRecord;
use super::slot::view::MOST_SLOTS;
use super::source::view::SourceView;
use super::state::Shared;
use super::tracing::TracingJob;
use crate::geometry::{Bands, Material, MeshData, MeshError, MeshShape, Transform};
use crate::mixer::{SceneId, SceneLevel, heard_position};
use crate::property::{FINITE, UNIT};
use crate::{Error, ErrorKind, Pool, Result};
use ferral_dsp::spatial::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const MOST_MESHES: usize = 1 << 18;

impl From<MeshError> for Error {
    fn from(error: MeshError) -> Self {
        let kind = if error == MeshError::OutOfMemory { ErrorKind::OutOfMemory } else { ErrorKind::InvalidValue };
        Self::new(kind, format_args!("{error}"))
    }
}

pub(crate) struct LevelRecord {
    /// Tells it from the context's earlier and later levels.
    pub ticket: u64,
    meshes: Pool<MeshId, MeshData>,
    /// The meshes whose changes are deferred.
    unpublished: BTreeSet<MeshId>,
    /// The meshes that have changed or gone since the tracer was last told.
    pub untraced: BTreeMap<MeshId, Option<MeshData>>,
    /// Every source that has a voice, and some that have lost theirs since, each with the path that it is heard by.
    pub playing: BTreeMap<SourceId, Vec<Vec3>>,
    /// A sound is waiting to be traced before it starts.
    pub has_new_play: bool,
    /// It is traced seldom, since no sound plays in it and nothing has changed.
    pub is_idle: bool,
    /// When it was last traced, on the device's clock.
    pub traced_at: Duration,
    /// None while it is being run.
    pub job: Option<Box<TracingJob>>,
    /// The slot of the room's own reverb, which is no context's.
    pub reverb: EffectSlotId,
    /// The rate that the slot's effect was built for, or 0.
    pub reverb_rate: u32,
    pub decay: Bands,
}

impl LevelRecord {
    fn publish(&mut self, shared: &Shared) {
        if !self.unpublished.is_empty() && std::mem::take(&mut self.is_idle) {
            shared.host.level_needs_tracing();
        }
        while let Some(id) = self.unpublished.pop_first() {
            self.untraced.insert(id, self.meshes.find(id).cloned());
        }
    }

    /// A source has been given a voice.
    pub fn note_play(&mut self, id: SourceId, shared: &mut Shared) {
        self.playing.entry(id).or_default().clear();
        shared.mixer.make_room_for_arrivals(id.row());
        if shared.mixer.traced_source(id.row()).is_some() && !std::mem::replace(&mut self.has_new_play, true) {
            shared.host.level_needs_tracing();
        }
    }
}

/// Hands the table of a mesh's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! mesh_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// The share of its energy that sound loses in a reflection, at 250 Hz, 1 kHz and 4 kHz.
            absorption: [f32; 3] = UNIT, [custom];
            /// The gain of sound that goes through one wall of it, at 250 Hz, 1 kHz and 4 kHz.
            transmission: [f32; 3] = UNIT, [custom];
            /// Its place in the world: an affine matrix, by columns as in OpenGL.
            transform: [f32; 16] = FINITE, [custom];
        }
    };
}

/// A mesh, with all that a call on it can reach.
pub struct MeshView<'a> {
    id: MeshId,
    is_deferring: bool,
    level: &'a mut LevelRecord,
    shared: &'a mut Shared,
}

mesh_properties!(accessors, MeshView<'_>);

impl MeshView<'_> {
    pub fn id(&self) -> MeshId {
        self.id
    }

    fn mesh(&self) -> &MeshData {
        self.level.meshes.get(self.id).expect("a view's mesh exists")
    }

    fn change(&mut self, change: impl FnOnce(&mut MeshData)) -> Result {
        change(self.level.meshes.get_mut(self.id)?);
        self.level.unpublished.insert(self.id);
        if !self.is_deferring {
            self.level.publish(self.shared);
        }
        Ok(())
    }

    /// Replaces its triangles or boxes.
    pub fn set_shape(&mut self, shape: MeshShape) -> Result {
        self.shared.tasks.discard(self.mesh().shape.clone());
        self.change(|mesh| mesh.shape = shape)
    }

    /// Sets its absorption and transmission together.
    pub fn set_material(&mut self, material: Material) -> Result {
        self.change(|mesh| mesh.material = material)
    }

    fn load_absorption(&self) -> Bands {
        self.mesh().material.absorption()
    }

    fn store_absorption(&mut self, absorption: Bands) -> Result {
        self.set_material(Material::new(absorption, self.transmission())?)
    }

    fn load_transmission(&self) -> Bands {
        self.mesh().material.transmission()
    }

    fn store_transmission(&mut self, transmission: Bands) -> Result {
        self.set_material(Material::new(self.absorption(), transmission)?)
    }

    fn load_transform(&self) -> [f32; 16] {
        self.mesh().transform.columns()
    }

    fn store_transform(&mut self, columns: [f32; 16]) -> Result {
        let transform = Transform::new(columns)?;
        self.change(|mesh| mesh.transform = transform)
    }
}

/// Meshes.
impl ContextView<'_> {
    pub fn mesh(&mut self, id: MeshId) -> Result<MeshView<'_>> {
        let level = self.context.level.as_deref_mut().ok_or_else(|| crate::Id::unknown(id))?;
        level.meshes.get(id)?;
        Ok(MeshView { id, is_deferring: self.context.is_deferring, level, shared: self.shared })
    }

    pub fn reserve_meshes(&mut self, count: usize) -> Result {
        if !crate::geometry::IS_BUILT {
            return refuse!(Unsupported, "this build of Ferral has no geometry");
        }
        let Some(level) = &mut self.context.level else {
            // The room's reverb takes a slot, but none of the context's.
            self.shared.slots.reserve(1, self.shared.slots.count(), MOST_SLOTS)?;
            return Pool::<MeshId, MeshData>::default().reserve(count, 0, MOST_MESHES);
        };
        level.meshes.reserve(count, level.meshes.count(), MOST_MESHES)
    }

    pub fn create_mesh(&mut self) -> MeshId {
        let mut level = self.context.level.take().unwrap_or_else(|| self.open_level());
        self.shared.last_ticket += 1;
        let id = level.meshes.insert(MeshData { serial: self.shared.last_ticket, ..MeshData::default() });
        self.context.level = Some(level);
        id
    }

    pub fn check_mesh_deletable(&mut self, id: MeshId) -> Result {
        self.mesh(id).map(drop)
    }

    /// Skips any that does not exist. Their data is freed outside the lock.
    pub fn delete_meshes(&mut self, ids: impl Iterator<Item = MeshId>) {
        let Some(level) = &mut self.context.level else { return };
        let mut deleted = Vec::new();
        for id in ids {
            if let Some(mesh) = level.meshes.remove(id) {
                deleted.push(mesh);
                level.unpublished.insert(id);
            }
        }
        self.shared.tasks.discard(deleted);
        if !self.context.is_deferring {
            self.publish_meshes();
        }
    }

    /// Lets the changes of meshes be heard.
    pub(crate) fn publish_meshes(&mut self) {
        match &mut self.context.level {
            Some(level) if level.meshes.count() > 0 => level.publish(self.shared),
            _ => self.close_level(),
        }
    }

    /// The seconds in which the room's reverb falls by 60 dB, at 250 Hz, 1 kHz and 4 kHz. Zeros if there is none.
    pub fn room_decay(&self) -> Bands {
        self.context.level.as_ref().map_or([0.0; 3], |level| level.decay)
    }

    fn open_level(&mut self) -> Box<LevelRecord> {
        let reverb = self.shared.slots.insert(SlotRecord::new(SceneId(u32::MAX)));
        self.shared.mixer.reset_slot(reverb.place());
        self.shared.last_ticket += 1;
        let ticket = self.shared.last_ticket;
        let mut level = Box::new(LevelRecord {
            ticket,
            meshes: Pool::default(),
            unpublished: BTreeSet::new(),
            untraced: BTreeMap::new(),
            playing: BTreeMap::new(),
            has_new_play: false,
            is_idle: false,
            traced_at: self.shared.mixer.status().clock(),
            job: Some(TracingJob::new(self.context.id, ticket)),
            reverb,
            reverb_rate: 0,
            decay: [0.0; 3],
        });
        self.set_scene_level(Some(SceneLevel::OPEN_AIR));
        self.each_source(|source| level.note_play(source.id, source.shared));
        self.shared.host.level_needs_tracing();
        level
    }

    pub(crate) fn close_level(&mut self) {
        let Some(level) = self.context.level.take() else { return };
        self.set_scene_level(None);
        self.shared.slots.remove(level.reverb);
        self.shared.mixer.reset_slot(level.reverb.place());
        self.shared.tasks.discard(level);
    }

    /// This is the engine's own doing, so it is never deferred.
    pub(crate) fn set_scene_level(&mut self, level: Option<SceneLevel>) {
        self.shared.mixer.listener_mut(self.context.scene).level = level;
        if let Some(deferred) = &mut self.context.deferred_listener {
            deferred.level = level;
        }
    }
}

/// How the level lets a source be heard.
impl SourceView<'_> {
    /// What walls and corners leave of it at 250 Hz, 1 kHz and 4 kHz, apart from distance.
    pub fn heard_gain(&self) -> Bands {
        let arrivals = self.shared.mixer.arrivals(self.id.row(), self.context.scene);
        [0, 1, 2].map(|band| arrivals.round[band] + arrivals.through[band])
    }

    /// Where in the world it seems to be: in the direction from which most of it arrives, and as far away as that path
    /// is long.
    pub fn heard_position(&self) -> [f32; 3] {
        let mixer = &self.shared.mixer;
        let (row, scene) = (self.id.row(), self.context.scene);
        heard_position(mixer.listener(scene), mixer.props(row), &mixer.arrivals(row, scene)).into()
    }

    /// The points of the shortest open path from the listener to it, with both ends. There are none unless it is
    /// playing, is hidden, and has such a path.
    pub fn heard_path(&self) -> Vec<[f32; 3]> {
        let level = self.context.level.as_ref().filter(|_| self.shared.mixer.traced_source(self.id.row()).is_some());
        let path = level.and_then(|level| level.playing.get(&self.id));
        path.into_iter().flatten().map(|&point| point.into()).collect()
    }
}
