//! How a sound weakens with distance.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DistanceModel {
    None,
    Inverse,
    InverseClamped,
    Linear,
    LinearClamped,
    Exponent,
    ExponentClamped,
}

/// `AL_REFERENCE_DISTANCE`, `AL_MAX_DISTANCE` and `AL_ROLLOFF_FACTOR`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    pub reference: f32,
    pub max: f32,
    pub rolloff: f32,
}

impl Distance {
    /// The gain at `distance`, by the specification's formulas. Where one would divide by zero, it is 1.
    #[inline(always)]
    pub fn gain(self, model: DistanceModel, distance: f32) -> f32 {
        use DistanceModel::*;
        let Self { reference, max, rolloff } = self;
        let distance = match model {
            InverseClamped | LinearClamped | ExponentClamped if max < reference || distance < reference => reference,
            InverseClamped | LinearClamped | ExponentClamped if distance > max => max,
            _ => distance,
        };
        let beyond = rolloff * (distance - reference);
        match model {
            Inverse | InverseClamped if reference > 0.0 && reference + beyond > 0.0 => reference / (reference + beyond),
            Linear | LinearClamped if max != reference => (1.0 - beyond / (max - reference)).max(0.0),
            Exponent | ExponentClamped if reference > 0.0 && distance > 0.0 => (distance / reference).powf(-rolloff),
            _ => 1.0,
        }
    }

    /// The distance over which the air and a room act on the sound.
    #[inline(always)]
    pub fn travelled(self, distance: f32) -> f32 {
        if distance > self.reference { (distance - self.reference) * self.rolloff } else { 0.0 }
    }
}
