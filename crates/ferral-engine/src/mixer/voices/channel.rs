//! One channel of a voice, and its paths: path 0 to the output, and one for each send. Runs on the mixer's thread.

use super::cursor::HISTORY;
use super::shelf_pair::ShelfPair;
use crate::mixer::MAX_SENDS;
use crate::mixer::dry_path::DryPath;
use crate::mixer::fader::Fader;
use ferral_dsp::kernels::Hint;
use ferral_dsp::spatial::FIELD_CHANNELS;

pub(crate) const PATHS: usize = 1 + MAX_SENDS;

#[derive(Clone)]
#[repr(C)]
pub(crate) struct VoiceChannel {
    pub outlet: DryPath,
    pub sends: [Fader<FIELD_CHANNELS>; MAX_SENDS],
    pub tones: [ShelfPair; PATHS],
    pub history: [f32; HISTORY],
}

impl VoiceChannel {
    pub const SILENT: Self =
        Self { outlet: DryPath::SILENT, sends: [Fader::SILENT; _], tones: [ShelfPair::FLAT; _], history: [0.0; _] };

    /// Makes a used one silent.
    pub fn reset(&mut self) {
        self.outlet.reset();
        self.cut_sends();
        self.tones.fill(ShelfPair::FLAT);
        self.history.fill(0.0);
    }

    pub fn cut_sends(&mut self) {
        self.sends.iter_mut().for_each(Fader::cut);
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        Hint::of(&self.outlet.fader.now.mask).fetch();
        Hint::of(&self.outlet.fader.target.mask).fetch();
    }

    /// A bit for each path that is heard, among the output and the first `sends` sends.
    #[inline(always)]
    pub fn paths(&self, sends: usize) -> u8 {
        let heard =
            self.sends[..sends].iter().enumerate().map(|(send, fader)| u8::from(fader.mask() != 0) << (1 + send));
        heard.fold(u8::from(self.outlet.fader.mask() != 0), |paths, path| paths | path)
    }

    pub fn fade_out(&mut self, sends: usize) {
        self.outlet.fader.fade_out();
        self.sends[..sends].iter_mut().for_each(Fader::fade_out);
    }

    pub fn snap(&mut self) {
        self.outlet.snap();
        self.sends.iter_mut().for_each(Fader::snap);
    }

    /// Multiplies the gains of the paths by one factor, and what they remember of the signal by another.
    pub fn rescale(&mut self, gains: f32, signal: f32) {
        self.outlet.rescale(gains, signal);
        self.sends.iter_mut().for_each(|send| send.scale(gains));
        self.tones.iter_mut().for_each(|tone| tone.scale_memory(signal));
    }
}
