//! Plays a sound field on speakers that can be panned between. Built on a calling thread and used on the mixer's.
//!
//! The field is decoded to many evenly spread virtual speakers, with max-rE weights, and each of those is panned. This
//! is the all-round ambisonic decoding (AllRAD) of Zotter and Frank (2012).

use super::ambisonics::{self, Harmonics, MAX_BUFFER_ORDER};
use super::{Gains, Vec3, speakers};
use std::f32::consts::PI;

/// The channels of 7.1.4, the largest layout.
const MOST_BUSES: usize = 12;

/// For each component that is played, its gain on each bus.
type ComponentGains = Vec<(usize, [f32; MOST_BUSES])>;

#[derive(Default)]
pub struct FieldMatrix {
    /// The decoder for a field of each order, from the first up.
    orders: Vec<ComponentGains>,
    buses: usize,
}

impl FieldMatrix {
    /// For speakers on the horizon. `pan` pans one direction into gains that are clear. A sound in the field comes out
    /// with the amplitude `level`, on average over the horizon.
    pub fn flat(buses: usize, level: f32, pan: &dyn Fn(Vec3, &mut Gains)) -> Self {
        let directions: Vec<Vec3> = speakers::round_the_horizon().collect();
        let peaks = ambisonics::harmonics(Vec3::AHEAD);
        Self::new(buses, level, pan, &directions, &|component, field_order| {
            let order = ambisonics::order_of(component);
            let last = order * (order + 2);
            let mean_square = if order == 0 { 1.0 } else { peaks[last].powi(2) / 2.0 };
            let is_flat = component == order * order || component == last;
            is_flat.then(|| (order as f32 * PI / (2 * field_order + 2) as f32).cos() / mean_square)
        })
    }

    /// The same for speakers with height.
    pub fn with_height(buses: usize, level: f32, pan: &dyn Fn(Vec3, &mut Gains)) -> Self {
        // Rings at even steps of height cover equal areas.
        const RINGS: usize = 16;
        let ring = |index: usize| {
            let height = (2 * index + 1) as f32 / RINGS as f32 - 1.0;
            speakers::round_the_horizon().map(move |flat| flat * (1.0 - height * height).sqrt() + Vec3::UP * height)
        };
        let directions: Vec<Vec3> = (0..RINGS).flat_map(ring).collect();
        Self::new(buses, level, pan, &directions, &|component, field_order| {
            // The weights are Legendre polynomials, which are the zonal harmonics, at this angle from overhead.
            let (sine, cosine) = (137.9 / (field_order as f32 + 1.51)).to_radians().sin_cos();
            let order = ambisonics::order_of(component);
            let upright = ambisonics::harmonics(Vec3::new(sine, cosine, 0.0))[order * (order + 1)];
            Some(upright / (2.0 * order as f32 + 1.0).sqrt())
        })
    }

    /// `weight` takes a component and the order of the field, and gives that component's weight if it is played.
    fn new(
        buses: usize,
        level: f32,
        pan: &dyn Fn(Vec3, &mut Gains),
        directions: &[Vec3],
        weight: &dyn Fn(usize, usize) -> Option<f32>,
    ) -> Self {
        let mut sums = [[0.0; MOST_BUSES]; ambisonics::components(MAX_BUFFER_ORDER)];
        for &direction in directions {
            let mut gains = Gains::SILENT;
            pan(direction, &mut gains);
            for (sum, part) in sums.iter_mut().zip(ambisonics::harmonics(direction)) {
                (0..buses).for_each(|bus| sum[bus] += gains.of(bus) * part);
            }
        }
        // A speaker that serves a wide arc gets power, and not amplitude, in proportion: this keeps loudness even.
        let shares = sums[0].map(|arc: f32| if arc > 0.0 { arc.sqrt().recip() } else { 0.0 });
        let of_order = |order: usize| {
            let row = |component: usize| {
                let weight = weight(component, order)?;
                Some((component, std::array::from_fn(|bus| sums[component][bus] * shares[bus] * weight)))
            };
            let mut rows: ComponentGains = (0..ambisonics::components(order)).filter_map(row).collect();
            let power = speakers::mean_over_horizon(|direction| {
                let field = ambisonics::harmonics(direction);
                let gain = |bus: usize| rows.iter().map(|(component, row)| row[bus] * field[*component]).sum::<f32>();
                (0..buses).map(|bus| gain(bus).powi(2)).sum()
            });
            rows.iter_mut().flat_map(|(_, row)| row).for_each(|gain| *gain *= level / power.sqrt());
            rows
        };
        Self { orders: (1..=MAX_BUFFER_ORDER).map(of_order).collect(), buses }
    }

    /// Adds a field of `order`, 1 to `MAX_BUFFER_ORDER`.
    pub fn decode(&self, field: &Harmonics, order: usize, gain: f32, gains: &mut Gains) {
        for (component, row) in self.orders[order - 1].iter().filter(|(component, _)| field[*component] != 0.0) {
            gains.add_from(0, &row[..self.buses], gain * field[*component]);
        }
    }
}
