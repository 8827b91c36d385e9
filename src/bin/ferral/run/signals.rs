//! Standing in for the game: signals that are sent to the command reach it, and the command ends as it did.

use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

const RELAYED: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

pub struct Relay(SignalsInfo<WithRawSiginfo>);

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and the call only reads the present one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

impl Relay {
    /// Starts catching signals, before there is a game to miss them. What `nohup` has had ignored stays so.
    pub fn prepare(#[cfg_attr(not(target_os = "linux"), expect(unused))] game: &mut Command) -> io::Result<Self> {
        // SIGKILL cannot be caught, so the kernel is asked to pass it on.
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is a plain system call, which may be made between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(game, || {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            })
        };
        SignalsInfo::new(RELAYED.into_iter().filter(|signal| !is_ignored(*signal)).chain([SIGCHLD])).map(Self)
    }

    /// One thread both reaps and relays, so no signal goes to a process number that has been given up.
    pub fn wait(mut self, game: &mut Child) -> io::Result<ExitStatus> {
        let process = game.id() as libc::pid_t;
        loop {
            if let Some(status) = game.try_wait()? {
                return Ok(status);
            }
            for caught in self.0.wait().filter(|caught| caught.si_signo != SIGCHLD) {
                // SAFETY: these signals all have a sender, which is 0 for the kernel.
                let sender = unsafe { caught.si_pid() };
                // A terminal's keys have reached the game as well.
                let is_key = sender == 0 && matches!(caught.si_signo, SIGINT | SIGQUIT);
                if !is_key && sender != process {
                    // SAFETY: a plain system call.
                    unsafe { libc::kill(process, caught.si_signo) };
                }
            }
        }
    }
}

/// Dies of the signal that the game died of, if it did; otherwise gives the code to exit with.
pub fn end_like(status: ExitStatus) -> i32 {
    let Some(signal) = status.signal() else { return status.code().unwrap_or(1) };
    // SAFETY: plain system calls. The limit keeps a core of this process from replacing the game's.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    128 + signal
}
