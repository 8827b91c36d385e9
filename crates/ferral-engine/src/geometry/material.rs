//! What a mesh is made of.

use super::MeshError;

/// A value for each of the three bands: 250 Hz, 1 kHz and 4 kHz.
pub type Bands = [f32; 3];

/// How a surface reflects sound, and how a wall of it lets sound through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    absorption: Bands,
    transmission: Bands,
}

/// Defines a constant for each standard material, and the list of them all.
macro_rules! standard_materials {
    ($($(#[$doc:meta])* $name:ident = $absorption:expr, $transmission:expr;)*) => {
        impl Material {
            $($(#[$doc])* pub const $name: Self = Self { absorption: $absorption, transmission: $transmission };)*

            /// The standard materials, by name.
            pub const STANDARD: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }
    };
}

// The absorption is that of the usual tables of room acoustics. The transmission falls with frequency as a real wall's
// does, but is about 15 dB higher, since a game plays its sounds over a far narrower range of levels than life does.
standard_materials! {
    /// An ordinary inside wall, and what a new mesh is made of. It absorbs 0.1 more than bare plaster on lath, for the
    /// furniture that a level leaves out.
    PLASTER = [0.20, 0.14, 0.13], [0.12, 0.04, 0.02];
    /// Poured, and not painted.
    CONCRETE = [0.02, 0.06, 0.10], [0.025, 0.008, 0.003];
    /// Not glazed or painted.
    BRICK = [0.03, 0.04, 0.07], [0.04, 0.012, 0.005];
    /// Boards on joists, or a door.
    WOOD = [0.11, 0.07, 0.07], [0.3, 0.15, 0.07];
    /// An ordinary window.
    GLASS = [0.25, 0.12, 0.04], [0.35, 0.15, 0.12];
    /// Steel plate.
    METAL = [0.10, 0.10, 0.02], [0.15, 0.05, 0.02];
    /// Heavy, on concrete.
    CARPET = [0.06, 0.37, 0.65], [0.025, 0.008, 0.003];
    /// Rough soil.
    EARTH = [0.25, 0.55, 0.60], [0.01, 0.003, 0.001];
    /// A hedge, or the crown of a tree.
    FOLIAGE = [0.06, 0.17, 0.31], [0.9, 0.8, 0.55];
}

impl Default for Material {
    fn default() -> Self {
        Self::PLASTER
    }
}

impl Material {
    /// Every value is from 0 to 1.
    pub fn new(absorption: Bands, transmission: Bands) -> Result<Self, MeshError> {
        match absorption.into_iter().chain(transmission).find(|share| !(0.0..=1.0).contains(share)) {
            Some(share) => Err(MeshError::BadShare(share)),
            None => Ok(Self { absorption, transmission }),
        }
    }

    /// The share of its energy that sound loses in one reflection.
    pub fn absorption(&self) -> Bands {
        self.absorption
    }

    /// The gain of sound that goes through one wall.
    pub fn transmission(&self) -> Bands {
        self.transmission
    }
}
