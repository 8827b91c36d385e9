//! Whether a thread is inside the mixer, where it must not wait, allocate or free.

use std::cell::Cell;

thread_local! {
    static IS_MIXING: Cell<bool> = const { Cell::new(false) };
}

/// Marks its thread until it is dropped. A program's callback may render another device, so marks can nest.
pub struct Mixing {
    was_mixing: bool,
}

impl Mixing {
    pub fn enter() -> Self {
        Self { was_mixing: IS_MIXING.replace(true) }
    }

    /// For work between two blocks that may wait, such as an offline render's decoding.
    pub fn leave() -> Self {
        Self { was_mixing: IS_MIXING.replace(false) }
    }

    pub fn is_here() -> bool {
        IS_MIXING.get()
    }
}

impl Drop for Mixing {
    fn drop(&mut self) {
        IS_MIXING.set(self.was_mixing);
    }
}
