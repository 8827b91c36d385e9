//! Large arrays that are built on the heap. A caller's stack may have only 64 KB, and `Box::new([value; N])` builds
//! its array there first.

/// `COUNT` copies of `value`.
pub fn boxed_array<T: Clone, const COUNT: usize>(value: T) -> Box<[T; COUNT]> {
    let Ok(array) = vec![value; COUNT].try_into() else { unreachable!("the vector has this length") };
    array
}
