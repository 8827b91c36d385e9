//! A high and a low shelf on four channels, either of which is left out while it is flat. Run by the mixer.

use crate::effects::field::Field;
use crate::kernels::{Section, StateVariableFilter};

#[derive(Clone, Copy, Default)]
pub struct Shelves([Option<StateVariableFilter<4>>; 2]);

impl Shelves {
    pub fn tune(&mut self, sections: [Option<Section>; 2]) {
        for (shelf, section) in self.0.iter_mut().zip(sections) {
            match section {
                Some(section) => shelf.get_or_insert_default().tune(section),
                None => *shelf = None,
            }
        }
    }

    /// The filtered sound, which is in `input` or in `scratch`.
    pub fn run<'a>(&mut self, input: &'a Field, scratch: &'a mut [Field; 2], frames: usize) -> &'a Field {
        self.0.iter_mut().flatten().zip(scratch).fold(input, |input, (shelf, output)| {
            shelf.run(input, output, 0..frames);
            output
        })
    }
}
