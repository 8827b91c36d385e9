//! Meshes: the walls of the level.

use crate::audio::Audio;
use crate::listener::Listener;
use crate::session::{Session, surely};
use crate::source::Source;
use ferral_engine::geometry::{Material, MeshShape};
use ferral_engine::{MeshId, MeshView, Result};
use std::sync::Arc;

/// A piece of the level, of one material. While there is one, sources are muffled by walls, come round corners, and
/// ring in rooms. It can be moved, refilled or dropped while they play.
///
/// ```
/// use ferral::{Channels, Material, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let wall = audio.mesh(Material::BRICK)?;
/// wall.set_boxes(&[[[-20.0, -20.0, -2.2], [1.0, 20.0, -2.0]]])?;
///
/// let hum = audio.source(&audio.sound(&[0.5f32; 4800], Channels::Mono, 48_000)?)?;
/// hum.set_position([-1.0, 0.0, -4.0])?;
/// hum.play()?;
/// audio.render(&mut [0.0f32; 2 * 480])?;
///
/// // It is to the left, but is heard from the wall's end on the right, and duller.
/// assert!(hum.heard_position()[0] > 1.0);
/// let [low, _, high] = hum.heard_gain();
/// assert!(low < 0.3 && high < low / 2.0);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Debug)]
pub struct Mesh {
    session: Arc<Session>,
    id: MeshId,
}

impl Drop for Mesh {
    fn drop(&mut self) {
        _ = self.session.with(|context| {
            context.delete_meshes([self.id].into_iter());
            Ok(())
        });
    }
}

/// Meshes.
impl Audio {
    /// An empty mesh.
    pub fn mesh(&self, material: Material) -> Result<Mesh> {
        let id = self.session.with(|context| context.reserve_meshes(1).map(|()| context.create_mesh()))?;
        let mesh = Mesh { session: Arc::clone(&self.session), id };
        mesh.set_material(material)?;
        Ok(mesh)
    }
}

impl Mesh {
    fn with<T>(&self, work: impl FnOnce(&mut MeshView) -> Result<T>) -> Result<T> {
        self.session.with(|context| work(&mut context.mesh(self.id)?))
    }

    /// Replaces its shape with triangles that each name three of `vertices`, wound either way.
    pub fn set_triangles(&self, vertices: &[[f32; 3]], indices: &[[u32; 3]]) -> Result {
        self.set_shape(MeshShape::indexed(vertices, indices)?)
    }

    /// Replaces its shape with solid boxes, each as its least corner and then its greatest.
    pub fn set_boxes(&self, boxes: &[[[f32; 3]; 2]]) -> Result {
        self.set_shape(MeshShape::boxes(boxes)?)
    }

    /// Replaces its shape with one that other meshes may share.
    pub fn set_shape(&self, shape: MeshShape) -> Result {
        self.with(|view| view.set_shape(shape))
    }

    /// Sets its absorption and transmission together.
    pub fn set_material(&self, material: Material) -> Result {
        self.with(|view| view.set_material(material))
    }
}

ferral_engine::mesh_properties!(handle_properties, Mesh);

/// How the level lets it be heard.
impl Source {
    /// What walls and corners leave of it at 250 Hz, 1 kHz and 4 kHz, apart from distance.
    pub fn heard_gain(&self) -> [f32; 3] {
        surely(self.with(|view| Ok(view.heard_gain())))
    }

    /// Where in the world it seems to be: in the direction from which most of it arrives, and as far away as that path
    /// is long.
    pub fn heard_position(&self) -> [f32; 3] {
        surely(self.with(|view| Ok(view.heard_position())))
    }

    /// The points of the shortest open path from the listener to it, with both ends. There are none unless it is
    /// playing, is hidden, and has such a path.
    pub fn heard_path(&self) -> Vec<[f32; 3]> {
        surely(self.with(|view| Ok(view.heard_path())))
    }
}

/// The room that it is in.
impl Listener {
    /// The seconds in which the room's reverb falls by 60 dB, at 250 Hz, 1 kHz and 4 kHz. Zeros if there is none.
    pub fn room_decay(&self) -> [f32; 3] {
        surely(self.with(|context| Ok(context.room_decay())))
    }
}
