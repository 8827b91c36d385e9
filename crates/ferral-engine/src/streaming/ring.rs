//! A ring of samples that its writer can make larger while its reader goes on, with no lock.
//!
//! It grows by moving on to a new ring of at least twice the size. The reader follows once it has emptied the old one,
//! which stays allocated, so that the reader never frees.

use ferral_dsp::pcm::OutOfMemory;
use ringbuf::traits::{Consumer, Observer, Producer};
use ringbuf::{HeapCons, HeapProd, HeapRb};
use std::sync::{Arc, OnceLock};

/// Enough doublings to go from one block of frames to the most that are decoded ahead.
const GENERATIONS: usize = 12;

#[derive(Default)]
pub(super) struct GrowingRing([OnceLock<Arc<HeapRb<f32>>>; GENERATIONS]);

impl GrowingRing {
    /// How many have been written and not read.
    pub fn samples(&self) -> usize {
        self.0.iter().map_while(OnceLock::get).map(|ring| ring.occupied_len()).sum()
    }
}

#[derive(Default)]
pub(super) struct RingWriter {
    current: Option<HeapProd<f32>>,
    next_generation: usize,
}

impl RingWriter {
    /// Adds all of `samples`. If they do not fit, the ring first grows to hold `capacity`, which is at least as many.
    pub fn push(&mut self, ring: &GrowingRing, samples: &[f32], capacity: usize) -> Result<(), OutOfMemory> {
        let current = match &mut self.current {
            Some(current) if current.vacant_len() >= samples.len() => current,
            full => {
                let doubled = full.as_ref().map_or(0, |full| 2 * full.capacity().get());
                let place = ring.0.get(self.next_generation).ok_or(OutOfMemory)?;
                let larger = HeapRb::try_new(capacity.max(doubled)).map_err(|_| OutOfMemory)?;
                self.next_generation += 1;
                full.insert(HeapProd::new(Arc::clone(place.get_or_init(|| Arc::new(larger)))))
            }
        };
        current.push_slice(samples);
        Ok(())
    }
}

/// Runs on the mixer's thread.
#[derive(Default)]
pub(super) struct RingReader {
    current: Option<HeapCons<f32>>,
    next_generation: usize,
}

impl RingReader {
    /// The oldest generation that has samples.
    fn readable(&mut self, ring: &GrowingRing) -> Option<&mut HeapCons<f32>> {
        // The writer has done with a generation before it makes the next, so the order of these two checks matters.
        while let Some(next) = ring.0.get(self.next_generation).and_then(OnceLock::get)
            && self.current.as_ref().is_none_or(Observer::is_empty)
        {
            self.current = Some(HeapCons::new(Arc::clone(next)));
            self.next_generation += 1;
        }
        self.current.as_mut().filter(|current| !current.is_empty())
    }

    /// Fills as much of `out` as there are samples for, and returns how many that is.
    pub fn pop(&mut self, ring: &GrowingRing, out: &mut [f32]) -> usize {
        let mut done = 0;
        while done < out.len()
            && let Some(current) = self.readable(ring)
        {
            done += current.pop_slice(&mut out[done..]);
        }
        done
    }

    /// Drops up to `count` samples, and returns how many.
    pub fn skip(&mut self, ring: &GrowingRing, count: usize) -> usize {
        let mut done = 0;
        while done < count
            && let Some(current) = self.readable(ring)
        {
            done += current.skip(count - done);
        }
        done
    }
}
