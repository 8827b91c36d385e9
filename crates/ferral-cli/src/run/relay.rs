//! Standing in for the game: signals that are sent to the command reach it, and the command ends as it did.

use ferral_io::os::signals;
use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

const RELAYED: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

pub struct Relay(SignalsInfo<WithRawSiginfo>);

impl Relay {
    /// Starts catching signals, before there is a game to miss them. What `nohup` has had ignored stays so.
    pub fn prepare(game: &mut Command) -> io::Result<Self> {
        // SIGKILL cannot be caught.
        signals::end_with_parent(game);
        SignalsInfo::new(RELAYED.into_iter().filter(|signal| !signals::is_ignored(*signal)).chain([SIGCHLD])).map(Self)
    }

    /// One thread both reaps and relays, so no signal goes to a process number that has been given up.
    pub fn wait(mut self, game: &mut Child) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = game.try_wait()? {
                return Ok(status);
            }
            for caught in self.0.wait().filter(|caught| caught.si_signo != SIGCHLD) {
                let sender = signals::sender(&caught);
                // A terminal's keys have reached the game as well.
                let is_key = sender == 0 && matches!(caught.si_signo, SIGINT | SIGQUIT);
                if !is_key && sender != game.id() {
                    signals::send(game, caught.si_signo);
                }
            }
        }
    }
}

/// Dies of the signal that the game died of, if it did; otherwise gives the code to exit with.
pub fn end_like(status: ExitStatus) -> i32 {
    let Some(signal) = status.signal() else { return status.code().unwrap_or(1) };
    signals::die_of(signal);
    128 + signal
}
