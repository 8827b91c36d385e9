//! The objects of one kind, by id. An id is an index plus one, so ids are dense and 0 is never one.

use crate::{Error, ErrorKind, Result};
use std::fmt;
use std::marker::PhantomData;

/// The id of one kind of object. It displays as the kind and the number, such as "source 7".
pub trait Id: Copy + fmt::Display {
    /// What one of the objects is called in errors.
    const NOUN: &str;

    fn from_number(number: u32) -> Self;
    fn number(self) -> u32;

    /// The object's place in its pool, and in the mixer's tables.
    #[inline(always)]
    fn index(self) -> usize {
        self.number().wrapping_sub(1) as usize
    }

    /// The error for an id that no object has.
    #[cold]
    #[inline(never)]
    fn unknown(self) -> Error {
        Error::new(ErrorKind::UnknownObject, format_args!("there is no {self}"))
    }
}

/// Declares types of `Id`, each with its noun.
#[macro_export]
macro_rules! ids {
    ($($name:ident = $noun:literal;)*) => {$(
        #[doc = concat!("Names one ", $noun, ". After a deletion, a new one may get the same id.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $crate::Id for $name {
            const NOUN: &str = $noun;

            #[inline(always)]
            fn from_number(number: u32) -> Self {
                Self(number)
            }

            #[inline(always)]
            fn number(self) -> u32 {
                self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(out, "{} {}", $noun, self.0)
            }
        }
    )*};
}

/// Objects by id. The ids of deleted ones are used again, the latest first.
pub struct Pool<I, T> {
    objects: Vec<Option<T>>,
    /// The numbers of the ids that have no object.
    free: Vec<u32>,
    id: PhantomData<I>,
}

impl<I, T> Default for Pool<I, T> {
    fn default() -> Self {
        Self { objects: Vec::new(), free: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Pool<I, T> {
    pub fn count(&self) -> usize {
        self.objects.len() - self.free.len()
    }

    /// Makes room for `more` objects beside the `existing` ones that count toward `limit`.
    pub fn reserve(&mut self, more: usize, existing: usize, limit: usize) -> Result {
        if more > limit.saturating_sub(existing) {
            return refuse!(OutOfMemory, "{more} more would pass the {} limit of {limit}", I::NOUN);
        }
        self.objects.try_reserve(more.saturating_sub(self.free.len()))?;
        // So that a deletion needs no memory.
        Ok(self.free.try_reserve(self.objects.capacity() - self.free.len())?)
    }

    /// Adds an object, for which `reserve` has made room.
    pub fn insert(&mut self, object: T) -> I {
        let id = I::from_number(self.free.pop().unwrap_or_else(|| {
            self.objects.push(None);
            self.objects.len() as u32
        }));
        self.objects[id.index()] = Some(object);
        id
    }

    pub fn remove(&mut self, id: I) -> Option<T> {
        let object = self.objects.get_mut(id.index())?.take()?;
        self.free.push(id.number());
        Some(object)
    }

    #[inline(always)]
    pub fn get(&self, id: I) -> Result<&T> {
        self.objects.get(id.index()).and_then(Option::as_ref).ok_or_else(|| id.unknown())
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: I) -> Result<&mut T> {
        self.find(id).ok_or_else(|| id.unknown())
    }

    /// Like `get_mut`, where a missing object is no fault.
    #[inline(always)]
    pub fn find(&mut self, id: I) -> Option<&mut T> {
        self.objects.get_mut(id.index())?.as_mut()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        (1..).zip(&mut self.objects).filter_map(|(number, object)| Some((I::from_number(number), object.as_mut()?)))
    }
}
