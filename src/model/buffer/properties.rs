//! The table of a buffer's properties.

use super::Buffer;
use crate::abi::*;
use crate::model::value::*;
use crate::model::{LockedContext, Properties, Result};
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels};
use std::fmt;

const MOST_ORDER: u8 = 14;
pub const MOST_FUMA_ORDER: u8 = 3;

/// The `AL_` and `ALC_` enums of these have the same values.
pub const ORDERINGS: Choice<AmbisonicOrdering> =
    Choice(&[(AL_FUMA_SOFT, AmbisonicOrdering::FuMa), (AL_ACN_SOFT, AmbisonicOrdering::Acn)]);
pub const SCALINGS: Choice<AmbisonicScaling> = Choice(&[
    (AL_FUMA_SOFT, AmbisonicScaling::FuMa),
    (AL_SN3D_SOFT, AmbisonicScaling::Sn3d),
    (AL_N3D_SOFT, AmbisonicScaling::N3d),
]);

/// FuMa's order and scaling stop at the third order.
pub fn is_defined(field: &Ambisonics) -> bool {
    field.order <= MOST_FUMA_ORDER
        || field.ordering != AmbisonicOrdering::FuMa && field.scaling != AmbisonicScaling::FuMa
}

pub(super) fn check_defined(channels: Channels) -> Result {
    match channels {
        Channels::Ambisonic(field) if !is_defined(&field) => {
            refuse!(AL_INVALID_OPERATION, "cannot be FuMa at order {}", field.order)
        }
        _ => Ok(()),
    }
}

struct BufferView<'a> {
    name: ALuint,
    buffer: &'a mut Buffer,
}

const COUNT: Only<Integer<i64>> = integers(WHOLE);

properties! {
    impl BufferView<'_>, read_only = AL_INVALID_ENUM;
    AL_FREQUENCY => COUNT, [get: |view| view.buffer.format().map_or(0, |format| format.rate.into())];
    AL_BITS => COUNT, [get: |view| view.buffer.format().map_or(16, |format| format.encoding.bits().into())];
    AL_CHANNELS => COUNT, [get: |view| view.buffer.format().map_or(1, |format| format.channels.count() as i64)];
    AL_SIZE => COUNT, [get: |view| view.buffer.size() as i64];
    AL_BYTE_LENGTH_SOFT => COUNT, [get: |view| view.buffer.size() as i64];
    AL_SAMPLE_LENGTH_SOFT => COUNT, [get: |view| view.buffer.frames() as i64];
    AL_SEC_LENGTH_SOFT => Only(FLOAT, Double), [get: Self::seconds];
    AL_UNPACK_BLOCK_ALIGNMENT_SOFT => integers(NATURAL), [own.unpack_alignment];
    AL_PACK_BLOCK_ALIGNMENT_SOFT => integers(NATURAL), [own.pack_alignment];
    AL_UNPACK_AMBISONIC_ORDER_SOFT => integers(Integer(1, MOST_ORDER)), [own.unpack_order];
    AL_AMBISONIC_LAYOUT_SOFT => integers(ORDERINGS),
        [get: |view| view.buffer.ordering, set: |view, ordering| view.lay_out(ordering, view.buffer.scaling)];
    AL_AMBISONIC_SCALING_SOFT => integers(SCALINGS),
        [get: |view| view.buffer.scaling, set: |view, scaling| view.lay_out(view.buffer.ordering, scaling)];
    AL_LOOP_POINTS_SOFT => integers(pair(WHOLE)), [get: Self::loop_points, set: Self::set_loop_points];
}

impl BufferView<'_> {
    fn own(&self) -> &Buffer {
        self.buffer
    }

    fn own_mut(&mut self) -> &mut Buffer {
        self.buffer
    }

    fn check_changeable(&self) -> Result {
        if self.buffer.users > 0 {
            refuse!(AL_INVALID_OPERATION, "cannot change while the buffer is in use")
        } else {
            Ok(())
        }
    }

    fn seconds(&mut self) -> f64 {
        self.buffer.format().map_or(0.0, |format| self.buffer.frames() as f64 / f64::from(format.rate))
    }

    fn lay_out(&mut self, ordering: AmbisonicOrdering, scaling: AmbisonicScaling) -> Result {
        self.check_changeable()?;
        if let Some(Channels::Ambisonic(field)) = self.buffer.format().map(|format| format.channels) {
            check_defined(Channels::Ambisonic(Ambisonics { ordering, scaling, ..field }))?;
        }
        (self.buffer.ordering, self.buffer.scaling) = (ordering, scaling);
        Ok(())
    }

    fn loop_points(&mut self) -> [i64; 2] {
        let points = self.buffer.loop_points();
        [points.start, points.end]
    }

    fn set_loop_points(&mut self, [start, end]: [i64; 2]) -> Result {
        self.check_changeable()?;
        let frames = self.buffer.frames() as i64;
        if start < 0 || start >= end || end > frames {
            return refuse!(AL_INVALID_VALUE, "{start} to {end} is not a part of its {frames} frames");
        }
        self.buffer.loop_points = start as u32..end as u32;
        Ok(())
    }
}

impl fmt::Display for BufferView<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "buffer {}", self.name)
    }
}

impl LockedContext<'_> {
    pub fn buffer(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(BufferView { name, buffer: self.shared.buffers.get_mut(name)? })
    }
}
