//! *Routing* works out a voice's step, gains and filters from its properties and its listener. Runs on the mixer's
//! thread before a block, and only for voices that need it.

use super::channel::PathSet;
use super::scene::{Propagation, Scene, SceneChange};
use super::voice::Voice;
use crate::mixer::groups::GroupTree;
use crate::mixer::slots::slot::MixerSlot;
use crate::mixer::{Filter, MAX_SENDS, Props, SlotId, Spatialize};
use ferral_dsp::kernels::{BLOCK, Glide, Step};
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::{Aim, FIELD_CHANNELS, Gains, Panner};
use std::ops::Range;
use std::time::Duration;

/// -100 dB: a path below this is not mixed.
pub(crate) const SILENCE: f32 = 1e-5;

/// What all voices are routed by.
pub(crate) struct RoutingContext<'a> {
    pub scenes: &'a [Scene],
    pub slots: &'a [MixerSlot],
    pub groups: &'a GroupTree,
    pub panner: &'a Panner,
    /// The output's frames a second.
    pub rate: f64,
    /// The frames that a change of gain takes.
    pub ramp_frames: u32,
    /// The time at which the next block starts.
    pub now: Duration,
}

impl RoutingContext<'_> {
    /// The latest that the next block can end.
    pub fn horizon(&self) -> Duration {
        self.now + Duration::from_secs_f64(BLOCK as f64 / self.rate)
    }
}

/// Whether a voice has to be routed before its next block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RouteState {
    Current,
    Stale,
    /// Only its group has changed, and smoothly. Its gains get new targets, and no more time to reach them.
    Gliding,
    /// A send is fading out of one slot, to go to another. It is routed before each block until it has left.
    SwitchingSlots,
}

/// How a voice's gains get to their targets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GainChange {
    /// Nothing has been rendered yet, and the first sample is to be played at its full gain.
    AtOnce,
    Ramped,
}

/// Which of its paths a voice has used. It never goes back, since filters ring and sends fade.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PathUse {
    /// The direct path, with no filter. The state of filters and sends is not even looked at.
    DirectOnly,
    FiltersOrSends,
    /// Also what a level adds: a tone, a second arrival, or the room's reverb.
    Level,
}

/// The outcome of routing, apart from the gains and filters, which are in the voice's channels.
pub(crate) struct Routing {
    state: RouteState,
    gain_change: GainChange,
    pub path_use: PathUse,
    /// All its gains and their targets are silent, so it only moves its position.
    pub is_silent: bool,
    /// Its position and velocity bear on its sound.
    pub is_positioned: bool,
    /// The least change of its scene after which it has to be routed again.
    pub follows: SceneChange,
    /// It has a start, a stop or a ramp to look out for.
    pub is_scheduled: bool,
    /// Its properties name a slot to send to.
    has_sends: bool,
    /// It has been routed in a level.
    pub has_arrivals: bool,
    /// The channels of its data that are heard.
    pub data_channels: u8,
    /// The sends up to the last one that has been in use.
    pub send_count: u8,
    /// The slot that each send's gains belong to.
    pub send_slots: [SlotId; MAX_SENDS],
    /// The frames until its gains reach their targets.
    pub ramp_left: u32,
    /// The source's gain that its paths are routed for.
    pub gain: f32,
    /// The frames of data for each frame of output, at a pitch of 1.
    pub speed: f64,
}

impl Routing {
    pub fn new(fade_in: bool) -> Self {
        Self {
            state: RouteState::Stale,
            gain_change: if fade_in { GainChange::Ramped } else { GainChange::AtOnce },
            path_use: PathUse::DirectOnly,
            is_silent: true,
            is_positioned: true,
            follows: SceneChange::ListenerMoved,
            is_scheduled: false,
            has_sends: false,
            has_arrivals: false,
            data_channels: 1,
            send_count: 0,
            send_slots: [SlotId(0); MAX_SENDS],
            ramp_left: 0,
            gain: 0.0,
            speed: 1.0,
        }
    }

    /// Notes what follows from new properties, so that routing a source that has only moved need not read them all.
    pub fn read_props(&mut self, props: &Props, layout: Channels) {
        self.is_positioned = props.is_positioned(layout);
        self.follows = if self.is_positioned {
            SceneChange::ListenerMoved
        } else if Aim::is_field(layout, &props.spread) {
            SceneChange::ListenerTurned
        } else {
            SceneChange::Any
        };
        self.data_channels = layout.count().min(Aim::MAX_CHANNELS) as u8;
        self.has_sends = props.sends.iter().any(|send| send.slot.is_some());
        self.invalidate();
    }

    /// The paths of `mask`, for a block in which their gains move by `glide`.
    #[inline(always)]
    pub fn paths(&self, mask: u8, glide: Glide) -> PathSet {
        PathSet { mask, slots: self.send_slots, glide, is_in_level: self.path_use == PathUse::Level }
    }

    #[inline(always)]
    pub fn is_stale(&self) -> bool {
        self.state != RouteState::Current
    }

    /// Asks for the voice to be routed before its next block.
    #[inline(always)]
    pub fn invalidate(&mut self) {
        if self.state != RouteState::SwitchingSlots {
            self.state = RouteState::Stale;
        }
    }

    /// Asks for the voice to follow its group through the next block, of `frames`.
    pub fn glide_on(&mut self, frames: u32) {
        if self.state == RouteState::Current {
            self.state = RouteState::Gliding;
            self.ramp_left = self.ramp_left.max(frames);
        }
    }

    /// The frames in which its gains reach the targets that are being set.
    #[inline(always)]
    pub fn frames_to_target(&self, snap: bool) -> u32 {
        if snap { 0 } else { self.ramp_left.max(1) }
    }

    pub fn mark_current(&mut self) {
        self.state = RouteState::Current;
    }

    /// Whether the voice has yet to be rendered, and will start with no fade.
    #[inline(always)]
    pub fn starts_abruptly(&self) -> bool {
        self.gain_change == GainChange::AtOnce
    }

    #[inline(always)]
    pub fn mark_started(&mut self) {
        self.gain_change = GainChange::Ramped;
    }
}

impl Props {
    /// Whether its position bears on a sound with this layout.
    pub(crate) fn is_positioned(&self, layout: Channels) -> bool {
        match self.spatialize {
            Spatialize::Off => false,
            Spatialize::On => !Aim::is_direct(layout, &self.spread),
            Spatialize::Auto => Aim::is_positioned_by_default(layout, &self.spread),
        }
    }
}

/// One way by which a voice reaches the listener. With no level, there is only one.
#[derive(Clone)]
pub(crate) struct Arrival {
    /// The voice's channels that carry it.
    pub channels: Range<usize>,
    /// What the level leaves of it.
    pub gain: f32,
}

/// What one send is to do: its gain and filter, and a bit for each channel of the slot's input that it reaches.
#[derive(Clone, Copy)]
struct SendTarget {
    filter: Filter,
    mask: u64,
}

impl SendTarget {
    const SILENT: Self = Self { filter: Filter::NONE, mask: 0 };
}

impl Voice {
    #[inline(never)]
    pub fn route(&mut self, context: &RoutingContext) {
        self.route_inline(context);
    }

    /// For the loop over all voices.
    #[inline(always)]
    pub fn route_inline(&mut self, context: &RoutingContext) {
        // A send that is leaving its slot has to arrive at silence, however often the source moves.
        if !matches!(self.routing.state, RouteState::SwitchingSlots | RouteState::Gliding) {
            self.routing.ramp_left = context.ramp_frames;
        }
        self.routing.state = RouteState::Current;

        let scene = &context.scenes[self.owner.scene as usize];
        let propagation = scene.propagate(&self.props, self.routing.is_positioned);
        let mut snap = self.routing.starts_abruptly();
        if self.routing.is_scheduled {
            snap |= self.route_schedule(context, propagation.direct_attenuation());
        } else {
            self.follow_plain_gain(context);
        }
        self.route_step(context, &propagation);
        self.route_gains(context, &propagation, snap);
        if snap {
            self.channels.iter_mut().for_each(|channel| channel.snap());
            if let Some(frames) = self.props.group.and_then(|group| context.groups.frames_of_glide(group)) {
                self.set_out_with_group(context, &propagation, frames);
            }
        }
    }

    /// A voice that has jumped to its gains while its group's gain moves follows that from its first block.
    #[cold]
    #[inline(never)]
    fn set_out_with_group(&mut self, context: &RoutingContext, propagation: &Propagation, frames: u32) {
        self.routing.ramp_left = frames;
        self.route_gains(context, propagation, false);
    }

    #[inline(always)]
    fn route_gains(&mut self, context: &RoutingContext, propagation: &Propagation, snap: bool) {
        let scene = &context.scenes[self.owner.scene as usize];
        if scene.listener.level.is_some() || self.routing.has_arrivals {
            self.route_arrivals(context, scene, propagation, snap);
        } else {
            self.route_paths(context, propagation, &Arrival { channels: 0..self.channels.len(), gain: 1.0 }, snap);
        }
    }

    /// Sets the targets of the direct path and the sends, and the voice's loudness.
    #[inline(always)]
    pub fn route_paths(&mut self, context: &RoutingContext, propagation: &Propagation, arrival: &Arrival, snap: bool) {
        self.route_direct(context, propagation, arrival, snap);
        if self.routing.has_sends || self.routing.send_count > 0 {
            self.route_sends(context, propagation, arrival.clone(), snap);
        }
    }

    #[inline(always)]
    fn route_step(&mut self, context: &RoutingContext, propagation: &Propagation) {
        // The Doppler shift is the last to be known, so the slow division is kept from having to wait for it.
        let rate_ratio = f64::from(self.playhead.rate) / context.rate;
        let group_pitch = self.props.group.map_or(1.0, |group| context.groups.pitch(group));
        self.routing.speed = rate_ratio * f64::from(group_pitch) * f64::from(propagation.doppler);
        self.playhead.step = Step::of(self.routing.speed * f64::from(self.props.motion.pitch));
    }

    /// Sets the targets of the direct path. If the gains are going to `snap` to them, so does the filter.
    #[inline(always)]
    fn route_direct(&mut self, context: &RoutingContext, propagation: &Propagation, arrival: &Arrival, snap: bool) {
        let mut direct = propagation.direct(&self.props, self.routing.gain);
        direct.gain *= arrival.gain;
        if let Some(group) = self.props.group {
            direct = context.groups.direct(group, direct, self.routing.frames_to_target(snap));
        }
        let aim = propagation.aim(self.layout, &self.props.spread);
        let is_heard = direct.gain > SILENCE && !self.standing.is_virtual();
        if direct.gain_hf != 1.0 || direct.gain_lf != 1.0 {
            self.routing.path_use = self.routing.path_use.max(PathUse::FiltersOrSends);
        }
        for (index, channel) in self.channels[arrival.channels.clone()].iter_mut().enumerate() {
            let fader = &mut channel.direct.fader;
            if self.routing.path_use != PathUse::DirectOnly {
                channel.filters[0].set_target(direct, snap || fader.mask() == 0);
            }
            if is_heard {
                aim.dry(index, context.panner, direct.gain, &mut fader.target);
                fader.retarget();
            } else {
                fader.fade_out();
            }
        }
        self.standing.loudness = direct.gain;
        self.routing.is_silent &= !is_heard;
    }

    #[inline(never)]
    fn route_sends(&mut self, context: &RoutingContext, propagation: &Propagation, arrival: Arrival, snap: bool) {
        let mut targets = [SendTarget::SILENT; MAX_SENDS];
        for (send, target) in targets.iter_mut().enumerate() {
            if let Some(slot) = self.props.sends[send].slot {
                *target = self.connect_send(send, slot, context, propagation, arrival.gain, snap);
            }
        }
        let aim = propagation.aim(self.layout, &self.props.spread);
        let mut field = Gains::<FIELD_CHANNELS>::SILENT;
        for (index, channel) in self.channels[arrival.channels.clone()].iter_mut().enumerate() {
            if !self.routing.is_silent {
                aim.wet(index, context.panner, &mut field);
            }
            for (send, target) in targets[..self.routing.send_count.into()].iter().enumerate() {
                let fader = &mut channel.sends[send];
                if target.mask != 0 {
                    channel.filters[1 + send].set_target(target.filter, snap || fader.mask() == 0);
                }
                fader.target.mask = field.mask & target.mask;
                fader.target.values = field.values.map(|value| value * target.filter.gain);
                fader.retarget();
            }
        }
    }

    /// Points a send at `slot`, as soon as it is silent in any other, and returns what it is to do.
    #[inline(always)]
    fn connect_send(
        &mut self,
        send: usize,
        slot: SlotId,
        context: &RoutingContext,
        propagation: &Propagation,
        arrival_gain: f32,
        snap: bool,
    ) -> SendTarget {
        let Some(effect) = context.slots.get(usize::from(slot.0)).and_then(|slot| slot.effect_input.as_ref()) else {
            return SendTarget::SILENT;
        };
        let routing = &mut self.routing;
        routing.send_count = routing.send_count.max(send as u8 + 1);
        routing.path_use = routing.path_use.max(PathUse::FiltersOrSends);
        if routing.send_slots[send] != slot {
            if self.channels.iter().any(|channel| channel.sends[send].mask() != 0) {
                routing.state = RouteState::SwitchingSlots;
                return SendTarget::SILENT;
            }
            routing.send_slots[send] = slot;
            routing.ramp_left = context.ramp_frames;
        }
        let own_filter = self.props.sends[send].filter;
        let mut filter =
            propagation.send(&self.props, routing.gain, own_filter, effect.room.as_ref(), effect.send_auto);
        if let Some(group) = self.props.group {
            let (gain, _) = context.groups.on_way_to(group, Some(slot), context.slots, routing.frames_to_target(snap));
            filter = filter.amplified(gain);
        }
        filter.gain *= arrival_gain;
        self.standing.loudness = self.standing.loudness.max(filter.gain);
        let is_heard = filter.gain > SILENCE && !self.standing.is_virtual();
        let mask = if is_heard { effect.mask } else { 0 };
        routing.is_silent &= mask == 0;
        SendTarget { filter, mask }
    }
}
