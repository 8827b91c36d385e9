//! What `std` lacks for a sound server's socket.

use std::os::fd::AsRawFd;
use std::time::Duration;

/// Sleeps until a socket has something to read, or has failed; returns false if `timeout` ran out first. A thread
/// that sleeps in `read` is also woken, for nothing, each time that the other end takes what was sent.
pub fn wait_to_read(socket: &impl AsRawFd, timeout: Option<Duration>) -> bool {
    let milliseconds = timeout.map_or(-1, |time| time.as_micros().div_ceil(1000) as i32);
    let mut wanted = libc::pollfd { fd: socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the call borrows one `pollfd`, as it is told.
    unsafe { libc::poll(&mut wanted, 1, milliseconds) != 0 }
}

/// Sets `SO_PASSCRED`, so that each message carries the sender's credentials. Without it, a message has none if it is
/// sent after the server has accepted the connection but before the server has set that option itself.
pub fn send_credentials(socket: &impl AsRawFd, is_on: bool) {
    let flag = libc::c_int::from(is_on);
    let size = size_of_val(&flag) as libc::socklen_t;
    // SAFETY: the call borrows one integer, as it is told.
    unsafe {
        libc::setsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PASSCRED, (&raw const flag).cast(), size)
    };
}
