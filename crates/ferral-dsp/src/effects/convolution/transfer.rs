//! Copying a convolution that has not run yet into another address space, a piece at a time.
//!
//! A browser's audio thread has to make its own effects, and has no time to transform a long response. So it makes an
//! `unfilled` one from the `outline` of the page's, and is then sent the tables.

use super::partitions::Bins;
use super::{ConvolutionEffect, Outline};

impl ConvolutionEffect {
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Gives `send` all of its tables in pieces of at most `most_bytes`, each with the number of its table.
    pub fn send_tables(&mut self, most_bytes: usize, mut send: impl FnMut(usize, &[f32])) {
        for (number, table) in self.convolver.tables().enumerate() {
            for piece in table.chunks(most_bytes / size_of::<Bins>()) {
                let floats: Vec<_> = piece.iter().map(|bins| bins.0).collect();
                send(number, floats.as_flattened().as_flattened());
            }
        }
    }

    /// Takes the bytes of the next piece of a table.
    pub fn extend_table(&mut self, number: usize, bytes: &[u8]) {
        if let Some(table) = self.convolver.tables().nth(number) {
            table.extend(bytes.chunks_exact(size_of::<Bins>()).map(|bins| Bins(bytemuck::pod_read_unaligned(bins))));
        }
    }
}
