//! The getters and setters of a handle, made from the engine's table of its properties.

/// Implements them for a handle whose `with` runs a closure on the engine's view of its object.
macro_rules! handle_properties {
    ($handle:ty; $($(#[$doc:meta])* $name:ident: $type:ty = $rule:expr, [$($place:tt)+];)*) => {
        pastey::paste! {
            /// Properties.
            impl $handle {$(
                $(#[$doc])*
                pub fn $name(&self) -> $type {
                    $crate::session::surely(self.with(|view| Ok(view.$name())))
                }

                #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
                #[inline]
                pub fn [<set_ $name>](&self, $name: $type) -> $crate::Result {
                    self.with(|view| view.[<set_ $name>]($name)).map_err(|error| error.about(format_args!(stringify!($name))))
                }
            )*}
        }
    };
}
