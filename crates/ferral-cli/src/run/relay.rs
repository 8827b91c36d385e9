//! Standing in for the game: signals that are sent to the command reach it, and the command ends as it did.

use super::witness::SignalWitness;
use ferral_io::os::signals;
use libc::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{io, thread};

const RELAYED: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

/// How long a signal is held, in case its sender is going through the group, as `timeout` and systemd do.
const GRACE: Duration = Duration::from_millis(20);

pub struct SignalRelay {
    caught: SignalsInfo<WithRawSiginfo>,
    witness: SignalWitness,
}

impl SignalRelay {
    /// Starts catching signals, before there is a game to miss them. What `nohup` has had ignored stays so.
    pub fn prepare(game: &mut Command) -> io::Result<Self> {
        // SIGKILL cannot be caught.
        signals::end_with_parent(game);
        let relayed: Vec<_> = RELAYED.into_iter().filter(|signal| !signals::is_ignored(*signal)).collect();
        let witness = SignalWitness::start(&relayed)?;
        Ok(Self { caught: SignalsInfo::new(relayed.into_iter().chain([SIGCHLD]))?, witness })
    }

    /// One thread both reaps and relays, so no signal goes to a process number that has been given up.
    pub fn wait(mut self, game: &mut Child) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = game.try_wait()? {
                return Ok(status);
            }
            let mut caught: Vec<_> = self.caught.wait().filter(|caught| caught.si_signo != SIGCHLD).collect();
            if caught.is_empty() {
                continue;
            }
            thread::sleep(GRACE);
            // Until the witness and this process have been asked with no new signal between the two.
            let mut for_the_group = Vec::new();
            loop {
                for_the_group.extend(self.witness.take_signals().unwrap_or_default());
                let count = caught.len();
                caught.extend(self.caught.pending().filter(|caught| caught.si_signo != SIGCHLD));
                if caught.len() == count {
                    break;
                }
            }
            caught.retain(|caught| signals::sender(caught) != game.id());
            for signal in caught.iter().map(|caught| caught.si_signo).collect::<BTreeSet<_>>() {
                if !for_the_group.contains(&signal) || !signals::shares_group(game) {
                    signals::send(game, signal);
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
