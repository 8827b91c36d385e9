//! The objects of one kind, by name. A name is an index plus one, so names are dense and 0 is never one.

use super::{Error, Result};
use crate::abi::{AL_INVALID_NAME, AL_OUT_OF_MEMORY, ALuint};
use std::collections::BTreeMap;

pub struct Names<T> {
    /// What one of the objects is called in errors.
    noun: &'static str,
    objects: Vec<Option<T>>,
    free: Vec<ALuint>,
    /// Those of `AL_EXT_debug`.
    labels: BTreeMap<ALuint, Vec<u8>>,
}

/// The place of a name in its table, which is also the object's place on the desk.
#[inline(always)]
pub const fn index_of(name: ALuint) -> u32 {
    name.wrapping_sub(1)
}

#[cold]
#[inline(never)]
pub fn unknown(noun: &str, name: ALuint) -> Error {
    Error::new(AL_INVALID_NAME, format_args!("there is no {noun} {name}"))
}

impl<T> Names<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, objects: Vec::new(), free: Vec::new(), labels: BTreeMap::new() }
    }

    pub fn count(&self) -> usize {
        self.objects.len() - self.free.len()
    }

    /// Makes room for `more` objects beside the `existing` ones that count toward `limit`.
    pub fn reserve(&mut self, more: usize, existing: usize, limit: usize) -> Result {
        if more > limit.saturating_sub(existing) {
            return refuse!(AL_OUT_OF_MEMORY, "{more} more would pass the limit of {limit} {}s", self.noun);
        }
        self.objects.try_reserve(more.saturating_sub(self.free.len()))?;
        // So that a deletion needs no memory.
        Ok(self.free.try_reserve(self.objects.capacity() - self.free.len())?)
    }

    /// Makes `count` objects, or none if the table would then hold more than `limit`, and gives `each` their names.
    pub fn generate(
        &mut self,
        count: usize,
        limit: usize,
        new: impl Fn() -> T,
        mut each: impl FnMut(ALuint),
    ) -> Result {
        self.reserve(count, self.count(), limit)?;
        (0..count).for_each(|_| each(self.insert(new())));
        Ok(())
    }

    pub fn insert(&mut self, object: T) -> ALuint {
        let name = self.free.pop().unwrap_or_else(|| {
            self.objects.push(None);
            self.objects.len() as ALuint
        });
        self.objects[index_of(name) as usize] = Some(object);
        name
    }

    pub fn remove(&mut self, name: ALuint) -> Option<T> {
        let object = self.objects.get_mut(index_of(name) as usize)?.take()?;
        self.free.push(name);
        self.labels.remove(&name);
        Some(object)
    }

    #[inline(always)]
    pub fn get(&self, name: ALuint) -> Result<&T> {
        self.objects.get(index_of(name) as usize).and_then(Option::as_ref).ok_or_else(|| unknown(self.noun, name))
    }

    #[inline(always)]
    pub fn get_mut(&mut self, name: ALuint) -> Result<&mut T> {
        let noun = self.noun;
        self.find(name).ok_or_else(|| unknown(noun, name))
    }

    /// Like `get_mut`, where a missing object is no fault.
    #[inline(always)]
    pub fn find(&mut self, name: ALuint) -> Option<&mut T> {
        self.objects.get_mut(index_of(name) as usize)?.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.objects.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ALuint, &mut T)> {
        (1..).zip(&mut self.objects).filter_map(|(name, object)| Some((name, object.as_mut()?)))
    }

    pub fn label(&mut self, name: ALuint) -> Result<&mut Vec<u8>> {
        self.get(name)?;
        Ok(self.labels.entry(name).or_default())
    }
}
