//! The system's libraries, loaded when they are first needed, so that Ferral itself loads without them.

/// Declares a structure with a field for each C function of a library, and a `load` that fills it in, once.
macro_rules! dynamic_library {
    ($visibility:vis struct $name:ident = $file:literal; $(fn $function:ident $arguments:tt $(-> $result:ty)?;)*) => {
        $visibility struct $name {
            $(pub $function: unsafe extern "C" fn $arguments $(-> $result)?,)*
        }

        impl $name {
            pub fn load() -> Result<&'static Self, String> {
                static LOADED: std::sync::OnceLock<Result<$name, String>> = std::sync::OnceLock::new();
                // SAFETY: each function is declared as the library's header has it, and the library is never unloaded.
                let load = || unsafe {
                    let library = std::mem::ManuallyDrop::new(libloading::Library::new($file)?);
                    Ok(Self { $($function: *library.get(stringify!($function))?,)* })
                };
                let describe = |error: libloading::Error| match std::error::Error::source(&error) {
                    Some(cause) => cause.to_string(),
                    None => format!("{}: {error}", $file),
                };
                LOADED.get_or_init(|| load().map_err(describe)).as_ref().map_err(String::clone)
            }
        }
    };
}

pub(crate) use dynamic_library;
