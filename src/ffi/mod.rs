//! The exported functions: find the context, read pointers, call the model, set the error.
