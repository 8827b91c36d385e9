//! The handle's part in tracing a level: which sources are to be traced, and what is found of them.

use super::handle::MixerHandle;
use super::pending::SourceRow;
use crate::geometry::{Arrivals, TracedSource};
use crate::mixer::{Row, SceneId};
use ferral_dsp::spatial::Aim;

impl MixerHandle {
    /// Whether the row has a voice in this context that has not ended.
    pub(crate) fn is_playing_in(&self, row: Row, scene: SceneId) -> bool {
        let is_own = self.plays[row.0 as usize].voice.is_some_and(|(owner, _)| owner == scene);
        is_own && !self.progress(row).is_some_and(|progress| progress.ended)
    }

    /// None unless the row has a voice that a level affects.
    pub(crate) fn traced_source(&self, row: Row) -> Option<TracedSource> {
        let play = &self.plays[row.0 as usize];
        let (scene, layout) = play.voice?;
        let (props, listener) = (self.props(row), self.listener(scene));
        if !props.is_in_level() || !props.is_positioned(layout) {
            return None;
        }
        let model = if listener.source_distance_model { props.distance_model } else { listener.distance_model };
        let attenuation = props.distance.gain(model, (props.motion.position - listener.position).split().1);
        // A source with no gain may be on a ramp that raises it.
        let gain = props.motion.gain.max(0.05);
        // Extreme but finite properties can make this NaN, which `max` drops.
        let loudness = (gain * attenuation).max(0.0).min(props.max_gain.min(4.0));
        Some(TracedSource { position: props.motion.position, loudness, play: play.epoch })
    }

    /// Gives the row's voice the memory for a second arrival, since the mixer may not allocate.
    pub(crate) fn make_room_for_arrivals(&mut self, row: Row) {
        let Some((_, layout)) = self.plays[row.0 as usize].voice else { return };
        let count = 2 * layout.count().min(Aim::MAX_CHANNELS);
        match &mut self.pending.sources.rows[row.0 as usize].value.voice {
            Some(voice) => voice.channels.reserve_exact(count - voice.channels.len()),
            None => {
                self.pending.sources.edit(row.0 as usize, SourceRow::CHANNELS).larger_channels =
                    Vec::with_capacity(count);
            }
        }
    }

    /// Returns false, and does nothing, if `play` is over.
    pub(crate) fn set_arrivals(&mut self, row: Row, play: u64, arrivals: Arrivals) -> bool {
        let is_current = self.plays[row.0 as usize].epoch == play;
        if is_current {
            self.pending.sources.edit(row.0 as usize, SourceRow::ARRIVALS).arrivals = Some(arrivals);
        }
        is_current
    }

    /// How the row's latest play was last heard.
    pub(crate) fn arrivals(&self, row: Row, scene: SceneId) -> Arrivals {
        let SourceRow { props, arrivals, .. } = &self.pending.sources.rows[row.0 as usize].value;
        let is_positioned = self.plays[row.0 as usize].voice.is_none_or(|(_, layout)| props.is_positioned(layout));
        let is_affected = self.listener(scene).level.is_some() && props.is_in_level() && is_positioned;
        arrivals.filter(|_| is_affected).unwrap_or(Arrivals::PLAIN_VIEW)
    }
}
