//! High priority from RealtimeKit, which desktops run so that programs need no limits of their own raised.
//!
//! Real time is not asked for. It is only granted to a process that has lowered its hard `RLIMIT_RTTIME`, which cannot
//! be undone, passes to its children, and has the kernel kill it when a mixer or a callback runs too long.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null;

use super::dynamic_library;
use super::priority::HIGH_NICE;

const SESSION_BUS: c_int = 0;
const SYSTEM_BUS: c_int = 1;
const UINT64: c_int = b't' as c_int;
const INT32: c_int = b'i' as c_int;
const END: c_int = 0;
const TIMEOUT_MILLISECONDS: c_int = 2000;

/// A connection or a message.
type DBusPointer = *mut c_void;

#[repr(C)]
struct DBusError {
    name: *const c_char,
    message: *const c_char,
    private: [usize; 2],
}

dynamic_library! {
    struct DBusLibrary = "libdbus-1.so.3";

    fn dbus_bus_get_private(c_int, *mut DBusError) -> DBusPointer;
    fn dbus_connection_set_exit_on_disconnect(DBusPointer, u32);
    fn dbus_connection_send_with_reply_and_block(DBusPointer, DBusPointer, c_int, *mut DBusError) -> DBusPointer;
    fn dbus_connection_close(DBusPointer);
    fn dbus_connection_unref(DBusPointer);
    fn dbus_message_new_method_call(*const c_char, *const c_char, *const c_char, *const c_char) -> DBusPointer;
    fn dbus_message_append_args(DBusPointer, c_int, ...) -> u32;
    fn dbus_message_unref(DBusPointer);
    fn dbus_error_free(*mut DBusError);
}

/// Raises a thread of this process. Inside Flatpak, RealtimeKit is reached through the desktop's portal.
pub fn make_high_priority(thread: u64) -> Result<(), String> {
    let library = DBusLibrary::load()?;
    let (bus, [service, path, interface]) = if std::env::var_os("FLATPAK_ID").is_some() {
        let desktop = c"org.freedesktop.portal.Desktop";
        (SESSION_BUS, [desktop, c"/org/freedesktop/portal/desktop", c"org.freedesktop.portal.Realtime"])
    } else {
        let kit = c"org.freedesktop.RealtimeKit1";
        (SYSTEM_BUS, [kit, c"/org/freedesktop/RealtimeKit1", kit])
    };
    let method = c"MakeThreadHighPriorityWithPID";
    let (process, nice) = (u64::from(std::process::id()), HIGH_NICE);
    let mut error = DBusError { name: null(), message: null(), private: [0; 2] };
    // SAFETY: each object is checked before it is used and released once, and each argument has the type that is named
    // before it. Zeros are an error that is not set.
    unsafe {
        let connection = (library.dbus_bus_get_private)(bus, &mut error);
        let mut reply = std::ptr::null_mut();
        if !connection.is_null() {
            (library.dbus_connection_set_exit_on_disconnect)(connection, 0);
            let call = (library.dbus_message_new_method_call)(
                service.as_ptr(),
                path.as_ptr(),
                interface.as_ptr(),
                method.as_ptr(),
            );
            if !call.is_null() {
                (library.dbus_message_append_args)(call, UINT64, &process, UINT64, &thread, INT32, &nice, END);
                reply = (library.dbus_connection_send_with_reply_and_block)(
                    connection,
                    call,
                    TIMEOUT_MILLISECONDS,
                    &mut error,
                );
                (library.dbus_message_unref)(call);
            }
            (library.dbus_connection_close)(connection);
            (library.dbus_connection_unref)(connection);
        }
        if !reply.is_null() {
            (library.dbus_message_unref)(reply);
            return Ok(());
        }
        let cause = (!error.message.is_null()).then(|| CStr::from_ptr(error.message).to_string_lossy().into_owned());
        (library.dbus_error_free)(&mut error);
        Err(cause.unwrap_or("no memory".into()))
    }
}
