//! A program's callback, as the C boundary hands it down.

use std::sync::Arc;

pub struct Callback<F: ?Sized> {
    pub call: Arc<F>,
    /// The addresses that the program gave, which it can ask for again.
    pub function: usize,
    pub user: usize,
}

impl<F: ?Sized> Clone for Callback<F> {
    fn clone(&self) -> Self {
        Self { call: Arc::clone(&self.call), ..*self }
    }
}

/// The function and the user's pointer of a callback, or two null addresses.
pub fn addresses<F: ?Sized>(callback: Option<&Callback<F>>) -> (usize, usize) {
    callback.map_or((0, 0), |callback| (callback.function, callback.user))
}
