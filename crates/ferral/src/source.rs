//! Sources.

use crate::audio::Audio;
use crate::effect_slot::EffectSlot;
use crate::group::Group;
use crate::session::{Session, surely};
use crate::sound::Sound;
use ferral_dsp::kernels::Resampler;
use ferral_dsp::spatial::{DirectChannels, DistanceModel};
use ferral_engine::mixer::{Curve, Filter, MAX_SENDS, Spatialize};
use ferral_engine::{OffsetUnit, OneShot, Ramped, Result, SourceId, SourceState, SourceView, Transport};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A sound at a place in the world. When it is dropped, the sound fades out over 10 ms.
///
/// ```
/// use ferral::{Channels, Filter, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let engine = audio.source(&audio.sound(&[0.5f32; 480], Channels::Mono, 48_000)?)?;
/// engine.set_looping(true)?;
/// engine.set_position([2.0, 0.0, 0.0])?;
/// engine.set_filter(Filter::low_pass(0.3))?;
/// engine.play()?;
///
/// let mut frames = [0.0f32; 2 * 4800];
/// audio.render(&mut frames)?;
/// // It is to the right, and half as loud as it would be one unit away.
/// let [left, right] = *frames.last_chunk().unwrap();
/// assert!(left.abs() < 0.001 && (right - 0.25).abs() < 0.001);
/// assert!(engine.set_pitch(-1.0).is_err());
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a source stops when it is dropped; `Audio::fire` plays a sound that needs no handle"]
pub struct Source {
    session: Arc<Session>,
    id: SourceId,
    /// The engine does not delete what a source uses, so these two are kept until the source is gone.
    sound: Sound,
    sends: [Option<EffectSlot>; MAX_SENDS],
}

impl Drop for Source {
    fn drop(&mut self) {
        _ = self.session.with(|context| {
            context.delete_sources([self.id].into_iter());
            Ok(())
        });
    }
}

/// Sources.
impl Audio {
    /// A source for a sound, at the origin, which has not started.
    pub fn source(&self, sound: &Sound) -> Result<Source> {
        let buffer = sound.id_in(&self.session)?;
        let id = self.session.with(|context| context.reserve_sources(1).map(|()| context.create_source()))?;
        let source = Source { session: Arc::clone(&self.session), id, sound: sound.clone(), sends: Default::default() };
        source.with(|view| view.set_buffer(Some(buffer)))?;
        Ok(source)
    }

    /// A source that is playing a sound.
    pub fn play(&self, sound: &Sound) -> Result<Source> {
        let source = self.source(sound)?;
        source.play()?;
        Ok(source)
    }

    /// Starts or resumes all the sources on one frame.
    pub fn play_together(&self, sources: &[&Source]) -> Result {
        sources.iter().try_for_each(|source| self.session.check_owns(&source.session, "source"))?;
        self.session.with(|context| context.command_sources(sources.iter().map(|source| source.id), Transport::PLAY))
    }

    /// Plays a sound once at the listener, with no source to look after.
    pub fn fire(&self, sound: &Sound) -> Result {
        fire(&self.session, sound, OneShot { like: None, position: None, gain: 1.0, pitch: 1.0 })
    }

    /// Plays a sound once at a position, with no source to look after.
    pub fn fire_at(&self, sound: &Sound, position: [f32; 3]) -> Result {
        fire(&self.session, sound, OneShot { like: None, position: Some(position), gain: 1.0, pitch: 1.0 })
    }
}

fn fire(session: &Session, sound: &Sound, shot: OneShot) -> Result {
    let buffer = sound.id_in(session)?;
    session.with(|context| context.fire_and_forget(buffer, shot))
}

impl Source {
    #[inline]
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut SourceView) -> Result<T>) -> Result<T> {
        self.session.with(|context| work(&mut context.source(self.id)?))
    }

    fn command(&self, command: Transport) -> Result {
        self.session.with(|context| context.command_sources([self.id].into_iter(), command))
    }

    /// Plays from the start, or from where it was paused or sought to.
    pub fn play(&self) -> Result {
        self.command(Transport::PLAY)
    }

    /// Plays at a time of [`Audio::clock`], exact to the frame. A time in the past means now.
    pub fn play_at(&self, time: Duration) -> Result {
        self.command(Transport::Play(time))
    }

    /// Pauses it, if it is playing.
    pub fn pause(&self) {
        surely(self.command(Transport::Pause))
    }

    /// Stops it. The next play is from the start.
    pub fn stop(&self) {
        surely(self.command(Transport::Stop))
    }

    /// Stops this play at a time of [`Audio::clock`], exact to the frame.
    pub fn stop_at(&self, time: Duration) {
        surely(self.session.with(|context| context.stop_sources_at([self.id].into_iter(), time)))
    }

    /// Whether it has yet to start, or is playing, paused or stopped.
    pub fn state(&self) -> SourceState {
        surely(self.with(|view| Ok(view.poll_state())))
    }

    /// How far into its sound it is.
    pub fn offset(&self) -> Duration {
        Duration::from_secs_f64(surely(self.with(|view| Ok(view.offset(OffsetUnit::Seconds)))).max(0.0))
    }

    /// Moves to a place in its sound. If it is neither playing nor paused, its next play starts there.
    pub fn seek(&self, offset: Duration) -> Result {
        self.with(|view| view.seek(OffsetUnit::Seconds, offset.as_secs_f64()))
    }

    /// Takes its gain or pitch to `target`, between two times of [`Audio::clock`]. A ramp that overlaps no other is
    /// queued, up to 32 of a property. One that does replaces the rest from its own start.
    pub fn ramp(&self, property: Ramped, curve: Curve, target: f32, times: Range<Duration>) -> Result {
        self.session.with(|context| context.ramp_sources([(self.id, target)].into_iter(), property, curve, times))
    }

    /// The sound that it plays.
    pub fn sound(&self) -> &Sound {
        &self.sound
    }

    /// Gives it another sound, while it is neither playing nor paused.
    pub fn set_sound(&mut self, sound: &Sound) -> Result {
        let buffer = sound.id_in(&self.session)?;
        self.with(|view| view.set_buffer(Some(buffer))).map_err(|error| error.about(format_args!("the sound")))?;
        self.sound = sound.clone();
        Ok(())
    }

    /// Plays a sound once with this source's properties, times a gain and a pitch. The source itself is untouched, so
    /// shots can overlap.
    pub fn fire(&self, sound: &Sound, gain: f32, pitch: f32) -> Result {
        fire(&self.session, sound, OneShot { like: Some(self.id), position: None, gain, pitch })
    }

    /// Like [`fire`](Self::fire), at a time of [`Audio::clock`], exact to the frame. A time in the past means now.
    pub fn fire_at_time(&self, sound: &Sound, gain: f32, pitch: f32, time: Duration) -> Result {
        let buffer = sound.id_in(&self.session)?;
        let shot = OneShot { like: Some(self.id), position: None, gain, pitch };
        self.session.with(|context| context.fire_and_forget_at(buffer, shot, time))
    }

    /// The filter on the sound that goes straight to the listener.
    pub fn filter(&self) -> Filter {
        surely(self.with(|view| Ok(view.direct_filter())))
    }

    /// Sets [`filter`](Self::filter).
    pub fn set_filter(&self, filter: Filter) -> Result {
        self.with(|view| view.set_direct_filter(filter)).map_err(|error| error.about(format_args!("a filter's gain")))
    }

    /// Sends its sound to an effect as well, by its first send.
    pub fn send_to(&mut self, slot: &EffectSlot) -> Result {
        self.set_send(0, Some(slot), Filter::NONE)
    }

    /// Points one of its sends at an effect, through a filter, or at nothing.
    pub fn set_send(&mut self, index: usize, slot: Option<&EffectSlot>, filter: Filter) -> Result {
        let id = slot.map(|slot| slot.id_in(&self.session)).transpose()?;
        self.with(|view| view.set_send(index, id, filter)).map_err(|error| error.about(format_args!("the source")))?;
        self.sends[index] = slot.cloned();
        Ok(())
    }

    /// Makes it a member of a group, or of none.
    pub fn set_group(&self, group: Option<&Group>) -> Result {
        let id = group.map(|group| group.id_in(&self.session)).transpose()?;
        self.with(|view| view.set_group(id))
    }

    /// Whether it is playing outside the listener's budget of voices, and so is not heard.
    pub fn is_virtual(&self) -> bool {
        surely(self.with(|view| Ok(view.is_virtual())))
    }
}

ferral_engine::source_properties!(handle_properties, Source);
