//! Where samples go to and come from.
