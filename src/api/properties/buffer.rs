//! A buffer's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::enums::{ORDERINGS, SCALINGS};
use crate::api::state::LockedContext;
use ferral_engine::{BufferId, BufferRecord, Result};
use std::fmt;

const COUNT: Only<Integer<i64>> = integers(WHOLE);

struct AlBuffer<'a> {
    view: &'a mut BufferRecord,
}

properties! {
    impl AlBuffer<'_>, read_only = Unsupported;
    AL_FREQUENCY => COUNT, [get: |buffer| buffer.view.format().map_or(0, |format| format.rate.into())];
    AL_BITS => COUNT, [get: |buffer| buffer.view.format().map_or(16, |format| format.encoding.bits().into())];
    AL_CHANNELS => COUNT, [get: |buffer| buffer.view.format().map_or(1, |format| format.channels.count() as i64)];
    AL_SIZE => COUNT, [get: |buffer| buffer.view.bytes() as i64];
    AL_BYTE_LENGTH_SOFT => COUNT, [get: |buffer| buffer.view.bytes() as i64];
    AL_SAMPLE_LENGTH_SOFT => COUNT, [get: |buffer| buffer.view.frames() as i64];
    AL_SEC_LENGTH_SOFT => Only(FLOAT, Double), [get: |buffer| buffer.view.seconds()];
    AL_UNPACK_BLOCK_ALIGNMENT_SOFT => integers(NATURAL), [unpack_alignment];
    AL_PACK_BLOCK_ALIGNMENT_SOFT => integers(NATURAL), [pack_alignment];
    AL_UNPACK_AMBISONIC_ORDER_SOFT => integers(Integer(u8::MIN, u8::MAX)), [unpack_order];
    AL_AMBISONIC_LAYOUT_SOFT => integers(ORDERINGS), [ambisonic_ordering];
    AL_AMBISONIC_SCALING_SOFT => integers(SCALINGS), [ambisonic_scaling];
    AL_LOOP_POINTS_SOFT => integers(pair(WHOLE)), [loop_points];
}

impl fmt::Display for AlBuffer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    pub fn buffer(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlBuffer { view: self.engine.buffer(BufferId(name))? })
    }
}
