//! The one declaration of an entry point.

/// An entry point's name and address.
pub type Entry = (&'static str, *const ());

/// Declares a module's entry points. Each gets its exported function behind the guard and the trace, its `LP…`
/// typedef, and its row in the module's `ENTRIES`. A body returns a `Result`, and a call that fails returns zero or
/// null.
///
/// The first parameter says what kind of call it is:
///
/// - `context: LockedContext`: an AL call, whose body runs under the device's lock;
/// - `context: ContextHandle`: an AL call that takes the lock itself, for part of its work;
/// - `context: QuickContext` or `QuickHandle`: the same two, for a call that games make all the time. It is spared the
///   check of the caller's floating-point mode, so it must do no arithmetic that could trap;
/// - `device: DeviceHandle`: an ALC call whose errors are that device's;
/// - anything else: a call whose errors are those of no device.
///
/// An AL call is exported twice: with that parameter as its `Direct` twin, and without it for the current context.
///
/// A pointer may be followed by `=> extent`, which tells the trace how much lies behind it: see `trace::extent`.
///
/// A block that starts with `unexported;` is of functions that a program can only look up.
macro_rules! entry {
    (unexported; $($functions:tt)*) => {
        entry!(@all [] $($functions)*);
    };
    ($(#[$doc:meta])* fn $($functions:tt)*) => {
        entry!(@all [#[unsafe(no_mangle)]] $(#[$doc])* fn $($functions)*);
    };
    (@all $linkage:tt $($(#[$doc:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {
        $(pastey::paste! {
            entry!(@twin define ($linkage [$(#[$doc])*]) $name [<$name Direct>] ($($parameters)*) [$($result)?] $body);
        })*

        pub(in crate::ffi) const ENTRIES: &[$crate::ffi::entry::Entry] = &[$(
            (stringify!($name), $name as *const ()),
            pastey::paste!(entry!(@twin row [] $name [<$name Direct>] ($($parameters)*))),
        )*];
    };

    // `Direct` goes before an extension's suffix.
    (@twin $rule:ident $doc:tt $name:ident $twin:ident $($rest:tt)*) => {
        pastey::paste! {
            entry! { @$rule $doc $name [<
                $twin:replace("SOFTDirect", "DirectSOFT"):replace("EXTDirect", "DirectEXT")
                    :replace("FERRALDirect", "DirectFERRAL")
            >] $($rest)* }
        }
    };

    (@row [] $name:ident $twin:ident ($context:ident: $(LockedContext)? $(ContextHandle)? $(QuickContext)? $(QuickHandle)? $(, $($rest:tt)*)?)) => {
        (stringify!($twin), $twin as *const ())
    };
    (@row [] $name:ident $twin:ident $parameters:tt) => {
        (stringify!($name), $name as *const ())
    };

    (@define $doc:tt $name:ident $twin:ident ($context:ident: LockedContext $($rest:tt)*) $result:tt $body:block) => {
        entry!(@define $doc $name $twin ($context: ContextHandle $($rest)*) $result {
            $context.with(#[inline(always)] move |$context| $body)
        });
    };
    (@define $doc:tt $name:ident $twin:ident ($context:ident: QuickContext $($rest:tt)*) $result:tt $body:block) => {
        entry!(@define $doc $name $twin ($context: QuickHandle $($rest)*) $result {
            $context.with(#[inline(always)] move |$context| $body)
        });
    };
    (@define $doc:tt $name:ident $twin:ident ($context:ident: ContextHandle $($rest:tt)*) $result:tt $body:block) => {
        entry!(@define $doc $name $twin ($context: QuickHandle $($rest)*) $result {
            let _mode = ferral_dsp::NoTraps::enter();
            $body
        });
    };
    (@define ($linkage:tt $doc:tt) $name:ident $twin:ident
        ($context:ident: QuickHandle $(, $argument:ident: $type:ty $(=> $extent:expr)?)* $(,)?) $result:tt $body:block) => {
        entry!(@work $name ($context: *mut ALCcontext $(, $argument: $type)*) $result {
            let $context = $crate::api::ContextHandle($context.addr());
            $crate::ffi::guard::guard($context, stringify!($name), #[inline(always)] move || $body)
        });
        entry!(@export ($linkage $doc) $name = $name [std::ptr::without_provenance_mut($crate::api::ContextHandle::current().0)]
            ($($argument: $type $(=> $extent)?),*) $result);
        entry!(@export ($linkage []) $twin = $name [] ($context: *mut ALCcontext $(, $argument: $type $(=> $extent)?)*) $result);
    };
    (@define $doc:tt $name:ident $twin:ident
        ($device:ident: DeviceHandle $(, $argument:ident: $type:ty $(=> $extent:expr)?)* $(,)?) $result:tt $body:block) => {
        entry!(@work $name ($device: *mut ALCdevice $(, $argument: $type)*) $result {
            let _mode = ferral_dsp::NoTraps::enter();
            let $device = $crate::api::DeviceHandle($device.addr());
            $crate::ffi::guard::guard($device, stringify!($name), || $body)
        });
        entry!(@export $doc $name = $name [] ($device: *mut ALCdevice $(, $argument: $type $(=> $extent)?)*) $result);
    };
    (@define $doc:tt $name:ident $twin:ident
        ($($argument:ident: $type:ty $(=> $extent:expr)?),* $(,)?) $result:tt $body:block) => {
        entry!(@work $name ($($argument: $type),*) $result {
            let _mode = ferral_dsp::NoTraps::enter();
            $crate::ffi::guard::guard($crate::api::DeviceHandle::NULL, stringify!($name), || $body)
        });
        entry!(@export $doc $name = $name [] ($($argument: $type $(=> $extent)?),*) $result);
    };

    // The one copy of a body, which the exports jump to, traced or not.
    (@work $name:ident ($($argument:ident: $type:ty),*) [$($result:ty)?] $body:block) => {
        pastey::paste! {
            #[inline(never)]
            unsafe extern "C" fn [<$name _work>]($($argument: $type),*) $(-> $result)? $body
        }
    };

    (@export ([$($linkage:tt)*] [$(#[$attribute:meta])*]) $name:ident = $work:ident [$($first:expr)?]
        ($($argument:ident: $type:ty $(=> $extent:expr)?),*) [$($result:ty)?]) => {
        pastey::paste! {
            exported! { [$(#[$attribute])* $($linkage)*] $name ($($argument: $type),*) [$($result)?] {
                #[allow(unused_imports)]
                use $crate::ffi::trace::{self, Traceable, extent::*};

                #[cold]
                #[inline(never)]
                #[allow(clippy::let_unit_value)]
                unsafe extern "C" fn traced($($argument: $type),*) $(-> $result)? {
                    const SIGNATURE: &str = concat!(
                        stringify!($name), ";" $(, stringify!($result))? $(, ";", stringify!($argument), ":", stringify!($type))*
                    );
                    let extents = [$($((stringify!($argument), $extent),)?)*];
                    // SAFETY: both have the export's contract, of which the extents are a part.
                    unsafe {
                        let result = [<$work _work>]($($first,)? $($argument),*);
                        trace::write(SIGNATURE, &[$($argument.traced()),*], &extents, result.traced());
                        result
                    }
                }

                // SAFETY: both have this function's contract.
                unsafe { if trace::is_wanted() { traced($($argument),*) } else { [<$work _work>]($($first,)? $($argument),*) } }
            } }

            pub type [<LP $name:upper>] = Option<unsafe extern "C" fn($($argument: $type),*) $(-> $result)?>;
        }
    };
}
