//! Near-field compensation by gains alone. Built on a calling thread and used on the mixer's.
//!
//! For a source at distance r and speakers at distance R, a component of order m needs the filter
//!
//! ```text
//! Σ aₖ (c/r)ᵏ s⁻ᵏ / Σ aₖ (c/R)ᵏ s⁻ᵏ  =  1 + Σ ((R/r)ᵏ - 1) Bₖ(s),    k from 0 to m
//! ```
//!
//! where c is the speed of sound and aₖ are the coefficients of a Bessel polynomial (Daniel, 2003). The filters Bₖ do not
//! depend on the source. So a voice is only added to m more buses for each component, and the output stage filters those.

use super::ambisonics::{self, MAX_BUFFER_ORDER};
use super::{Gains, NearField};
use crate::kernels::MAX_BUSES;

/// A source that is nearer still is taken to be at this share of the speakers' distance, which bounds the boost.
const NEAREST: f32 = 0.25;

/// The extra buses of one component.
#[derive(Clone, Copy)]
pub struct NearFieldBuses {
    /// The component's own bus, to which they are added once they are filtered.
    pub target: usize,
    /// The bus for B₁. Those for the others follow.
    pub first: usize,
    pub order: usize,
}

pub struct NearFieldPanner {
    pub setup: NearField,
    pub components: Vec<NearFieldBuses>,
}

impl NearFieldPanner {
    /// `carried` gives each bus that carries a component, with that component. The extra buses start at `first_free`.
    /// The orders are served from the first up, for as long as the buses last.
    pub(super) fn new(setup: NearField, carried: &[(usize, usize)], mut first_free: usize) -> Self {
        let mut components = Vec::new();
        for order in 1..=MAX_BUFFER_ORDER {
            let of_order = carried.iter().filter(|(_, component)| ambisonics::order_of(*component) == order);
            if first_free + order * of_order.clone().count() > MAX_BUSES {
                break;
            }
            for &(target, _) in of_order {
                components.push(NearFieldBuses { target, first: first_free, order });
                first_free += order;
            }
        }
        Self { setup, components }
    }

    pub(super) fn buses(&self) -> usize {
        self.components.iter().map(|component| component.order).sum()
    }

    /// Completes the `gains` of a sound at `distance`, in the program's units. It may be infinite.
    #[inline(never)]
    pub(super) fn add(&self, distance: f32, gains: &mut Gains) {
        let ratio = (self.setup.speaker_distance / (distance * self.setup.metres_per_unit)).min(NEAREST.recip());
        for &NearFieldBuses { target, first, order } in &self.components {
            let gain = gains.of(target);
            for (power, bus) in (1..).zip(first..first + order) {
                gains.add(bus, gain * (ratio.powi(power) - 1.0));
            }
        }
    }
}
