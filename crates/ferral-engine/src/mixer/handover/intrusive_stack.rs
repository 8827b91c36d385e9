//! A stack that needs no memory of its own, so that the mixer can always put something on it. Any thread may hold one.

pub(crate) struct IntrusiveStack<T: Stackable>(Option<Box<T>>);

/// An item that has a field for the items below it.
pub(crate) trait Stackable: Sized {
    fn below(&mut self) -> &mut IntrusiveStack<Self>;
}

impl<T: Stackable> Default for IntrusiveStack<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Stackable> IntrusiveStack<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn push(&mut self, mut item: Box<T>) {
        item.below().0 = self.0.take();
        self.0 = Some(item);
    }

    pub fn pop(&mut self) -> Option<Box<T>> {
        let mut item = self.0.take()?;
        self.0 = item.below().0.take();
        Some(item)
    }

    pub fn take_from(&mut self, other: &mut Self) {
        while let Some(item) = other.pop() {
            self.push(item);
        }
    }
}

impl<T: Stackable> Drop for IntrusiveStack<T> {
    fn drop(&mut self) {
        while self.pop().is_some() {}
    }
}
