//! Places in a compressed file from which decoding can start, noted while the file is checked.
//!
//! The seek tables that files bring are often missing, coarse or wrong, so none is used.

/// Points are at least so many bytes apart, and at most so many, so that a long file takes no more memory.
const MIN_SPACING_BYTES: u64 = 8192;
const MAX_POINTS: u64 = 2048;

pub(super) struct SeekIndex<P> {
    spacing: u64,
    next_offset: u64,
    /// Each with the frame at which decoding goes on from there, in rising order.
    points: Vec<(P, i64)>,
}

impl<P: Copy> SeekIndex<P> {
    pub fn new(file_size: u64) -> Self {
        Self { spacing: MIN_SPACING_BYTES.max(file_size / MAX_POINTS), next_offset: 0, points: Vec::new() }
    }

    /// Keeps `position`, which is at the byte `offset`, unless it is too near the last one that was kept.
    pub fn offer(&mut self, offset: u64, position: P, frame: i64) {
        if offset >= self.next_offset {
            self.next_offset = offset + self.spacing;
            self.points.push((position, frame));
        }
    }

    /// The last point that is not after `frame`.
    pub fn before(&self, frame: i64) -> Option<(P, i64)> {
        self.points[..self.points.partition_point(|(_, start)| *start <= frame)].last().copied()
    }
}
