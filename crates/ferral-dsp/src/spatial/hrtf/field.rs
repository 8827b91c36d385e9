//! The binaural decoder: the filters that take a sound field to an ear. Runs on the loading thread.
//!
//! A field of low order cannot hold the delay between the ears in the treble, and trying to makes it dull. There only
//! levels are matched: the method of Schörkhuber, Zaunschirm and Höldrich, known as magnitude least squares (MagLS).

use super::spectrum::{self, COARSE_BIN_HZ, COARSE_BINS, COARSE_SIZE, EarResponse};
use super::{FIELD_ORDERS, FIELD_TAPS, grid};
use crate::kernels::Fft;
use crate::spatial::ambisonics;
use num_complex::Complex32;
use std::f32::consts::TAU;

/// Phase is matched up to this many hertz times the order of the field.
const PHASE_HZ_AN_ORDER: f32 = 650.0;
/// The taps before the sound would reach the middle of the head.
const LEAD: usize = 28;

/// The filters of each component of each of `FIELD_ORDERS`. `delay` gives the ear's delay at a node, in seconds.
pub fn filters(responses: &[EarResponse], delay: &dyn Fn(usize) -> f32) -> Vec<[f32; FIELD_TAPS]> {
    let transform = Fft::new(COARSE_SIZE);
    let areas = grid::areas();
    let harmonics = grid::table(|node| ambisonics::harmonics(grid::direction(node)));
    let mut filters = Vec::new();
    for order in FIELD_ORDERS {
        let count = ambisonics::components(order);
        let mut bins: Vec<Vec<Complex32>> = Vec::new();
        for bin in 0..COARSE_BINS {
            let hertz = bin as f32 * COARSE_BIN_HZ;
            // Where only levels are matched, each direction takes the phase that the bin below came out with.
            let below = bins.last().filter(|_| hertz > order as f32 * PHASE_HZ_AN_ORDER + COARSE_BIN_HZ / 2.0);
            let mut gains = vec![Complex32::ZERO; count];
            let mut power = 0.0;
            for (node, response) in responses.iter().enumerate() {
                let response = response.coarse[bin];
                let wanted = match below {
                    Some(below) => {
                        let heard: Complex32 = below.iter().zip(harmonics[node]).map(|(gain, part)| gain * part).sum();
                        heard * (response.norm_sqr() / heard.norm_sqr().max(1e-20)).sqrt()
                    }
                    None => response * Complex32::cis(-TAU * hertz * delay(node)),
                };
                gains.iter_mut().zip(harmonics[node]).for_each(|(gain, part)| *gain += wanted * (areas[node] * part));
                power += areas[node] * response.norm_sqr();
            }
            // A diffuse field keeps the tone that the whole HRTF gives it.
            let scale = (power / gains.iter().map(Complex32::norm_sqr).sum::<f32>().max(1e-20)).sqrt();
            bins.push(gains.into_iter().map(|gain| gain * scale).collect());
        }
        for component in 0..count {
            let mut samples = transform.samples(bins.iter().map(|gains| gains[component]));
            samples.rotate_right(LEAD);
            let mut taps: [f32; FIELD_TAPS] = std::array::from_fn(|tap| samples[tap]);
            // Fade the end, and then the start. The second reversal restores the order.
            for length in [FIELD_TAPS / 4, LEAD / 4] {
                spectrum::fade_out(&mut taps, length);
                taps.reverse();
            }
            filters.push(taps);
        }
    }
    filters
}
