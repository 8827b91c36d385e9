//! An argument or a result with its C type left behind, so that one function can write every call.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Value {
    Nothing,
    Integer(i64),
    Float(f32),
    Double(f64),
    Pointer(*const ()),
    /// Whether there is one.
    Callback(bool),
}

pub trait Traceable: Copy {
    fn traced(self) -> Value;
}

macro_rules! traceable {
    ($($(<$generic:ident>)? for $($type:ty),+ => $convert:expr;)*) => {$(traceable!(@each [$($generic)?] $convert, $($type),+);)*};
    (@each $generic:tt $convert:expr, $($type:ty),+) => {$(traceable!(@one $generic $convert, $type);)+};
    (@one [$($generic:ident)?] $convert:expr, $type:ty) => {
        impl$(<$generic>)? Traceable for $type where Self: Copy {
            #[inline(always)]
            fn traced(self) -> Value {
                ($convert)(self)
            }
        }
    };
}

traceable! {
    for () => |()| Value::Nothing;
    for i8, u8, i32, u32 => |number| Value::Integer(i64::from(number));
    for i64 => Value::Integer;
    for f32 => Value::Float;
    for f64 => Value::Double;
    <T> for *const T, *mut T => |pointer: Self| Value::Pointer(pointer as *const ());
    <F> for Option<F> => |callback: Self| Value::Callback(callback.is_some());
}

impl Value {
    pub fn integer(self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(number) } else { None }
    }

    /// Item `index` of an array of the C type `kind`. `None` if that is not a number.
    ///
    /// # Safety
    /// `array` has such an item.
    pub unsafe fn read(kind: &str, array: *const (), index: usize) -> Option<Self> {
        macro_rules! item {
            ($type:ty) => {
                // SAFETY: the caller's promise.
                Some(unsafe { array.cast::<$type>().add(index).read_unaligned() }.traced())
            };
        }
        match kind.trim_start_matches("ALC").trim_start_matches("AL") {
            "boolean" => item!(u8),
            "int" | "enum" | "sizei" => item!(i32),
            "uint" => item!(u32),
            "int64SOFT" => item!(i64),
            "float" => item!(f32),
            "double" => item!(f64),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Nothing => Ok(()),
            Self::Integer(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Double(number) => write!(out, "{number:?}"),
            Self::Pointer(pointer) if !pointer.is_null() => write!(out, "{pointer:p}"),
            Self::Callback(true) => out.write_str("<function>"),
            Self::Pointer(_) | Self::Callback(false) => out.write_str("NULL"),
        }
    }
}
