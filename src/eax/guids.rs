//! The GUIDs of EAX: those of the sets of properties, and those that are values.

use std::fmt;

pub const SLOTS: usize = 4;

/// A version of EAX, from 1 to 5.
pub type Version = usize;

/// As it lies in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guid(pub [u8; 16]);

/// From the digits as they are written. In memory, the first three groups are little-endian.
pub const fn guid(digits: u128) -> Guid {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = digits.to_be_bytes();
    Guid([d, c, b, a, f, e, h, g, i, j, k, l, m, n, o, p])
}

impl fmt::Display for Guid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Swapping the bytes again gives the written order.
        write!(out, "{:032x}", u128::from_be_bytes(guid(u128::from_be_bytes(self.0)).0))
    }
}

pub const NULL: Guid = guid(0);
/// Stands for the slot that the context names as its primary one.
pub const PRIMARY: Guid = guid(0xf317866d_924c_450c_861b_e6daa25e7c20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EaxObject {
    Source,
    /// Of versions 1 to 3: the reverb in slot 0.
    Listener,
    Context,
    Slot(usize),
}

/// A set of properties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SetName {
    pub object: EaxObject,
    pub version: Version,
}

/// Sources come first, since most calls are on them.
const SETS: [(Guid, EaxObject, Version); 18] = [
    (guid(0x4a4e6fc0_c341_11d1_b73a_444553540000), EaxObject::Source, 1),
    (guid(0x0306a6a7_b224_11d2_99e5_0000e8d8c722), EaxObject::Source, 2),
    (guid(0xa8fa6881_b476_11d3_bdb9_00c0f02ddf87), EaxObject::Source, 3),
    (guid(0x1b86b823_22df_4eae_8b3c_1278ce544227), EaxObject::Source, 4),
    (guid(0x5edf82f0_24a7_4f38_8e64_2f09ca05dee1), EaxObject::Source, 5),
    (guid(0x4a4e6fc1_c341_11d1_b73a_444553540000), EaxObject::Listener, 1),
    (guid(0x0306a6a8_b224_11d2_99e5_0000e8d8c722), EaxObject::Listener, 2),
    (guid(0xa8fa6882_b476_11d3_bdb9_00c0f02ddf87), EaxObject::Listener, 3),
    (guid(0x1d4870ad_0def_43c0_a40c_523632296342), EaxObject::Context, 4),
    (guid(0x57e13437_b932_4ab2_b8bd_5266c1a887ee), EaxObject::Context, 5),
    (guid(0xc4d79f1e_f1ac_436b_a81d_a738e7045469), EaxObject::Slot(0), 4),
    (guid(0x08c00e96_74be_4491_93aa_e8ad35a49117), EaxObject::Slot(1), 4),
    (guid(0x1d433b88_f0f6_4637_919f_60e7e06b5edd), EaxObject::Slot(2), 4),
    (guid(0xefff08ea_c7d8_44ab_93ad_6dbd5f910064), EaxObject::Slot(3), 4),
    (guid(0x91f9590f_c388_407a_84b0_1bae0ef71abc), EaxObject::Slot(0), 5),
    (guid(0x8f5f7aca_9608_4965_8137_8213c7b9d9de), EaxObject::Slot(1), 5),
    (guid(0x3c0f5252_9834_46f0_a1d8_5b95c4a00a30), EaxObject::Slot(2), 5),
    (guid(0xe2eb0eaa_e806_45e7_9f86_06c1571a6fa3), EaxObject::Slot(3), 5),
];

/// The GUID of every set.
pub fn set_guids() -> impl Iterator<Item = Guid> {
    SETS.iter().map(|set| set.0)
}

impl SetName {
    #[inline]
    pub fn of(guid: Guid) -> Option<Self> {
        SETS.iter().find(|set| set.0 == guid).map(|&(_, object, version)| Self { object, version })
    }

    /// A slot's GUID also names it in the values of its own version.
    pub fn guid(self) -> Option<Guid> {
        SETS.iter().find(|set| set.1 == self.object && set.2 == self.version).map(|set| set.0)
    }
}

impl fmt::Display for SetName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "EAX{}_", self.version)?;
        match self.object {
            EaxObject::Source => out.write_str("Source"),
            EaxObject::Listener => out.write_str("Listener"),
            EaxObject::Context => out.write_str("Context"),
            EaxObject::Slot(index) => write!(out, "FXSlot{index}"),
        }
    }
}
