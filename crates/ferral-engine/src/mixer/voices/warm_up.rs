//! Asks the processor for the memory that the next block will read. Runs on the mixer's thread.
//!
//! A device's thread wakes about a hundred times a second, and by then the game has pushed the mixer's data out of the
//! caches and the TLB. Found one by one, as the voices are mixed, those misses cost more than the mixing. Asked for in
//! short loops, many are under way at once.

use super::pipeline::Pipeline;
use super::route::PathUse;
use super::voice::Voice;
use ferral_dsp::kernels::{Prefetch, table_bytes};

/// The data of more voices than this would not stay in the cache until they are mixed.
const MOST_VOICES: usize = 128;
/// A shorter block reads too little of a resampler's table for the whole to be worth fetching.
const LEAST_FRAMES: usize = 256;
const MOST_TABLES: usize = 6;

impl Pipeline {
    /// Each pass follows the pointers that the one before has asked for.
    pub fn warm_up(&mut self, voices: &[Box<Voice>], frames: usize, has_hrtf: bool) {
        let voices = &voices[..voices.len().min(MOST_VOICES)];
        for voice in voices {
            Prefetch::of(&**voice).fetch();
        }
        for voice in voices {
            voice.playhead.prefetch_node();
            if let Some(report) = &voice.owner.report {
                Prefetch::of(&**report).fetch();
            }
            for channel in voice.channels.iter().take(2) {
                channel.prefetch_in_use(&voice.routing, has_hrtf);
            }
        }
        if voices.iter().any(|voice| voice.routing.path_use != PathUse::DirectOnly) {
            self.channel_mixer.filters.prefetch();
        }
        if frames >= LEAST_FRAMES {
            self.warm_tables(voices, frames);
        }
        for voice in voices.iter().filter(|voice| !voice.routing.is_silent) {
            voice.playhead.prefetch_data();
        }
    }

    /// A resampler jumps about in its table, so the processor cannot see those reads coming.
    fn warm_tables(&mut self, voices: &[Box<Voice>], frames: usize) {
        let mut fetched = [std::ptr::null(); MOST_TABLES];
        let mut count = 0;
        for voice in voices {
            let read = voice.playhead.next_read(frames);
            if voice.routing.is_silent || read.step.has_few_phases() {
                continue;
            }
            let filter = self.filter_chooser.filter(voice.props.resampler, read);
            let table = table_bytes(filter, read.step, read.is_float);
            if table.is_empty() || fetched.contains(&table.as_ptr()) {
                continue;
            }
            Prefetch::of_all(table).fetch();
            fetched[count] = table.as_ptr();
            count += 1;
            if count == MOST_TABLES {
                break;
            }
        }
    }
}
