//! Signals, for the command. The library itself handles and sends none.

use libc::c_int;
use std::process::{Child, Command};

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and the call only reads the present one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Has the kernel kill the child if this process dies, where it can.
pub fn end_with_parent(#[cfg_attr(not(target_os = "linux"), expect(unused))] child: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is a plain system call, which may be made between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(child, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        })
    };
}

/// The process that sent a signal, or 0 for the kernel. A fault or a timer has none, and gives any number.
pub fn sender(signal: &libc::siginfo_t) -> u32 {
    // SAFETY: the field is an integer within the structure, whatever the signal.
    unsafe { signal.si_pid() as u32 }
}

/// Whether a signal to this process's group reaches the child.
pub fn shares_group(child: &Child) -> bool {
    // SAFETY: plain system calls.
    unsafe { libc::getpgid(child.id() as libc::pid_t) == libc::getpgrp() }
}

pub fn send(child: &Child, signal: c_int) {
    // SAFETY: a plain system call.
    unsafe { libc::kill(child.id() as libc::pid_t, signal) };
}

/// Returns only if the signal does not end a process. It leaves no core, which might replace a child's.
pub fn die_of(signal: c_int) {
    // SAFETY: plain system calls.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
