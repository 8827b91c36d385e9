//! Hides a block in which the mixer cannot have a push stream's ring, because a thread that was clearing it has lost
//! its processor. With no samples to fade out on, the last frame dies away. Runs on the mixer's thread.

use super::drain::{ease, scale};
use super::fade_frames;
use ferral_dsp::pcm::{Encoding, Format};

pub(super) struct GapFade {
    encoding: Encoding,
    last_frame: Box<[u8]>,
    /// The length of the fade, and the part of it that has been played, in frames.
    fade: usize,
    faded: usize,
}

impl GapFade {
    pub fn new(format: &Format) -> Self {
        let last_frame = vec![0; format.block_bytes() as usize].into();
        Self { encoding: format.encoding, last_frame, fade: fade_frames(format), faded: 0 }
    }

    /// Notes frames that were played from the ring, which ends any gap.
    pub fn follow(&mut self, played: &[u8]) {
        if let Some(last) = played.rchunks_exact(self.last_frame.len()).next() {
            self.last_frame.copy_from_slice(last);
        }
        self.faded = 0;
    }

    /// Writes the rest of the fade, and then silence.
    #[cold]
    pub fn fill(&mut self, out: &mut [u8]) {
        for frame in out.chunks_exact_mut(self.last_frame.len()) {
            self.faded = self.fade.min(self.faded + 1);
            frame.copy_from_slice(&self.last_frame);
            scale(self.encoding, frame, ease(self.fade - self.faded, self.fade));
        }
    }

    pub fn is_fading(&self) -> bool {
        (1..self.fade).contains(&self.faded)
    }

    pub fn has_faded(&self) -> bool {
        self.faded == self.fade
    }
}
