//! Telling a signal that was sent to this command alone from one that was sent to its whole process group.
//!
//! The game is in the group, so it has had the second kind already, and some games hang on a repeat. A signal does not
//! say which kind it is. So an idle shell is kept in the group: a signal that it has had too was the group's. It is
//! another program than this one, so that `killall ferral` does not reach it.

use ferral_io::os::signals;
use libc::{SIGCONT, c_int};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

/// Answers each line with the signals that it has had since the last. A trap ends `read` as the end of input does.
/// Traps run between commands, so one command both takes and clears the list: no signal is cleared untold.
const LOOP: &str = r#"while woken=; do
    if read -r line; then answer=$had had=; echo "$answer"; elif [ -z "$woken" ]; then exit; fi
done"#;

pub struct SignalWitness {
    shell: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl SignalWitness {
    /// Returns once the shell is ready for `signals`.
    pub fn start(signals: &[c_int]) -> io::Result<Self> {
        let mut script = String::new();
        for signal in signals {
            script += &format!("trap 'had=\"$had {signal}\" woken=1' {signal}\n");
        }
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(script + LOOP).env_clear();
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let questions = shell.stdin.take().expect("it was piped");
        let answers = BufReader::new(shell.stdout.take().expect("it was piped"));
        let mut witness = Self { shell, questions, answers };
        witness.take_signals()?;
        Ok(witness)
    }

    /// The signals that the group has been sent since the last call.
    pub fn take_signals(&mut self) -> io::Result<Vec<c_int>> {
        // The group may have been stopped, and this command alone continued.
        signals::send(&self.shell, SIGCONT);
        self.questions.write_all(b"\n")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(answer.split_whitespace().filter_map(|number| number.parse().ok()).collect())
    }
}

impl Drop for SignalWitness {
    fn drop(&mut self) {
        _ = self.shell.kill();
        _ = self.shell.wait();
    }
}
