//! A buffer's state and its properties.

use super::content::{BufferContent, LentClip, MapAccess, SampleSupply};
use super::{SampleCallback, callback};
use crate::mixer::{NodeSound, PushStream, StreamSource};
use crate::objects::ids::{BufferId, SourceId};
use crate::property::{AnyValue, out_of_range};
use crate::{Pool, Result, StreamedFile};
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Clip, Format};
use std::ops::Range;
use std::sync::Arc;

const MOST_ORDER: u8 = 14;

pub(super) fn check_defined(channels: Channels) -> Result {
    match channels {
        Channels::Ambisonic(field) if !field.is_defined() => {
            refuse!(InvalidState, "B-format cannot be FuMa at order {}", field.order)
        }
        _ => Ok(()),
    }
}

pub type Buffers = Pool<BufferId, BufferRecord>;

impl Buffers {
    /// Keeps a buffer from being deleted or refilled until it is let go as often.
    #[inline]
    pub(crate) fn hold(&mut self, id: Option<BufferId>) {
        if let Some(buffer) = id.and_then(|id| self.find(id)) {
            buffer.users += 1;
        }
    }

    #[inline]
    pub(crate) fn let_go(&mut self, id: Option<BufferId>) {
        if let Some(buffer) = id.and_then(|id| self.find(id)) {
            buffer.users -= 1;
        }
    }
}

pub struct BufferRecord {
    pub(crate) id: BufferId,
    pub(super) content: BufferContent,
    /// The places in queues, and the effect slots, that hold it.
    users: usize,
    pub(super) unpack_alignment: u32,
    pub(super) unpack_order: u8,
    pack_alignment: u32,
    pub(super) ordering: AmbisonicOrdering,
    pub(super) scaling: AmbisonicScaling,
    /// The bytes that the program has a pointer to.
    pub(super) mapping: Option<(Range<u64>, MapAccess)>,
    /// Its samples have changed in place, which a mixer in another address space has yet to be told.
    #[cfg(target_family = "wasm")]
    pub(crate) is_rewritten: bool,
}

accessors! { BufferRecord;
    /// The frames in a block of the ADPCM that is uploaded next, or 0 for the usual number.
    unpack_alignment: u32 = AnyValue, [record.unpack_alignment];
    /// The same for samples that are read back. It is only stored.
    pack_alignment: u32 = AnyValue, [record.pack_alignment];
    /// The order of the B-format that is uploaded next.
    unpack_order: u8 = AnyValue, [custom];
    /// The order of the channels of B-format.
    ambisonic_ordering: AmbisonicOrdering = AnyValue, [custom];
    /// The levels of the channels of B-format.
    ambisonic_scaling: AmbisonicScaling = AnyValue, [custom];
    /// The first frame of the part that loops, and the one after its last.
    loop_points: [i64; 2] = AnyValue, [custom];
}

impl BufferRecord {
    /// Its id is set once it has a place.
    pub(crate) fn new() -> Self {
        Self {
            id: BufferId(0),
            content: BufferContent::new(SampleSupply::Unfilled, 0),
            users: 0,
            unpack_alignment: 0,
            unpack_order: 1,
            pack_alignment: 0,
            ordering: AmbisonicOrdering::FuMa,
            scaling: AmbisonicScaling::FuMa,
            mapping: None,
            #[cfg(target_family = "wasm")]
            is_rewritten: false,
        }
    }

    pub fn id(&self) -> BufferId {
        self.id
    }

    pub(crate) fn is_filled(&self) -> bool {
        !matches!(self.content.supply, SampleSupply::Unfilled)
    }

    #[inline]
    pub(crate) fn clip(&self) -> Option<&Arc<Clip>> {
        match &self.content.supply {
            SampleSupply::Owned(clip) | SampleSupply::Lent(LentClip(clip)) => Some(clip),
            _ => None,
        }
    }

    /// The file that it streams.
    #[inline]
    pub(crate) fn file(&self) -> Option<&Arc<StreamedFile>> {
        if let SampleSupply::File(file) = &self.content.supply { Some(file) } else { None }
    }

    pub fn callback(&self) -> Option<&SampleCallback> {
        if let SampleSupply::Callback(_, callback) = &self.content.supply { Some(callback) } else { None }
    }

    pub fn push_stream(&self) -> Result<&Arc<PushStream>> {
        match &self.content.supply {
            SampleSupply::Pushed(pushed) => Ok(&pushed.stream),
            _ => refuse!(InvalidState, "{} is not a push stream", self.id),
        }
    }

    /// Its push stream, with the trail of that stream's latest play.
    #[cfg(target_family = "wasm")]
    pub(crate) fn push_play(&self) -> Option<(&Arc<PushStream>, &Arc<crate::mixer::Trail>)> {
        let SampleSupply::Pushed(pushed) = &self.content.supply else { return None };
        Some((&pushed.stream, &pushed.play.as_ref()?.1))
    }

    /// Only a mixer in another address space needs to hear of this.
    #[inline(always)]
    pub(super) fn note_rewrite(&mut self) {
        #[cfg(target_family = "wasm")]
        {
            self.is_rewritten = true;
        }
    }

    /// Whether it is a push stream that has been cleared since it was last played.
    pub(crate) fn was_cleared(&self) -> bool {
        matches!(&self.content.supply, SampleSupply::Pushed(pushed) if pushed.stream.was_cleared())
    }

    /// `None` if it was never filled. B-format has the layout and scaling that the buffer has now.
    #[inline]
    pub fn format(&self) -> Option<Format> {
        let format = match &self.content.supply {
            SampleSupply::Callback(format, _) => *format,
            SampleSupply::File(file) => file.format,
            SampleSupply::Pushed(pushed) => *pushed.stream.format(),
            _ => *self.clip()?.format(),
        };
        let Channels::Ambisonic(field) = format.channels else { return Some(format) };
        Some(Format { channels: self.field_of(field.order, field.periphonic), ..format })
    }

    /// Not inlined, or the usual formats too would be put together a byte at a time, which stalls their next read.
    #[cold]
    #[inline(never)]
    pub(super) fn field_of(&self, order: u8, periphonic: bool) -> Channels {
        Channels::Ambisonic(Ambisonics { order, periphonic, ordering: self.ordering, scaling: self.scaling })
    }

    pub fn frames(&self) -> usize {
        match self.file() {
            Some(file) => file.frames as usize,
            None => self.clip().map_or(0, |clip| clip.frames()),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.format().map_or(0, |format| format.byte_at(self.frames() as u64))
    }

    pub fn seconds(&self) -> f64 {
        self.format().map_or(0.0, |format| self.frames() as f64 / f64::from(format.rate))
    }

    /// What a node of a queue plays. A buffer that is made in play has a new stream source for each play instead.
    #[inline]
    pub(crate) fn sound(&self) -> NodeSound {
        self.clip().map_or(NodeSound::Empty, |clip| NodeSound::Clip(Arc::clone(clip)))
    }

    /// Whether only one source at a time can have it.
    #[inline]
    pub(crate) fn is_exclusive(&self) -> bool {
        matches!(self.content.supply, SampleSupply::Callback(..) | SampleSupply::Pushed(_))
    }

    /// Whether it holds no samples, but gives them to a source as it plays.
    #[inline]
    pub(crate) fn is_made_in_play(&self) -> bool {
        self.is_exclusive() || self.file().is_some()
    }

    /// What a new play of a callback or a push stream reads from.
    pub(crate) fn start_stream(&mut self, source: SourceId) -> Option<StreamSource> {
        match &mut self.content.supply {
            SampleSupply::Callback(format, callback) => Some(callback::stream_source(*format, callback.clone())),
            SampleSupply::Pushed(pushed) => {
                let (stream, trail) = pushed.stream.start();
                pushed.play = Some((source, trail));
                Some(stream)
            }
            _ => None,
        }
    }

    /// Refuses a buffer that cannot be given to one more source or slot.
    #[inline]
    pub(crate) fn check_playable(&self) -> Result {
        if self.mapping.as_ref().is_some_and(|(_, access)| !access.persistent) {
            return refuse!(InvalidState, "{} is mapped", self.id);
        }
        if self.is_exclusive() && self.users > 0 {
            return refuse!(InvalidState, "{} is a callback or a push stream that another source has", self.id);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_unused(&self) -> Result {
        if self.users > 0 { refuse!(InvalidState, "{} is in use", self.id) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn check_unmapped(&self) -> Result {
        if self.mapping.is_some() { refuse!(InvalidState, "{} is mapped", self.id) } else { Ok(()) }
    }

    #[inline]
    pub fn check_fillable(&self) -> Result {
        self.check_unused()?;
        self.check_unmapped()
    }

    fn check_changeable(&self) -> Result {
        if self.users > 0 { refuse!(InvalidState, "cannot change while the buffer is in use") } else { Ok(()) }
    }

    fn record(&self) -> &Self {
        self
    }

    fn record_mut(&mut self) -> &mut Self {
        self
    }

    fn load_unpack_order(&self) -> u8 {
        self.unpack_order
    }

    fn store_unpack_order(&mut self, order: u8) -> Result {
        if !(1..=MOST_ORDER).contains(&order) {
            return out_of_range(order, 1, MOST_ORDER);
        }
        self.unpack_order = order;
        Ok(())
    }

    fn load_ambisonic_ordering(&self) -> AmbisonicOrdering {
        self.ordering
    }

    fn store_ambisonic_ordering(&mut self, ordering: AmbisonicOrdering) -> Result {
        self.lay_out(ordering, self.scaling)
    }

    fn load_ambisonic_scaling(&self) -> AmbisonicScaling {
        self.scaling
    }

    fn store_ambisonic_scaling(&mut self, scaling: AmbisonicScaling) -> Result {
        self.lay_out(self.ordering, scaling)
    }

    fn lay_out(&mut self, ordering: AmbisonicOrdering, scaling: AmbisonicScaling) -> Result {
        self.check_changeable()?;
        if let Some(Channels::Ambisonic(field)) = self.format().map(|format| format.channels) {
            check_defined(Channels::Ambisonic(Ambisonics { ordering, scaling, ..field }))?;
        }
        self.ordering = ordering;
        self.scaling = scaling;
        Ok(())
    }

    fn load_loop_points(&self) -> [i64; 2] {
        [self.content.loop_points.start.into(), self.content.loop_points.end.into()]
    }

    fn store_loop_points(&mut self, [start, end]: [i64; 2]) -> Result {
        self.check_changeable()?;
        let frames = self.frames() as i64;
        if start < 0 || start >= end || end > frames {
            return refuse!(InvalidValue, "{start} to {end} is not a part of its {frames} frames");
        }
        self.content.loop_points = start as u32..end as u32;
        Ok(())
    }
}
