//! The `ferral` command: puts games on Ferral, sets it up, and plays files. Its sound goes through the crate `ferral`.

#![forbid(unsafe_code)]

mod binary;
mod builds;
mod config;
mod heads;
mod info;
mod manual;
mod platform;
mod play;
mod run;
mod sink;
mod speakers;
mod switch;
mod test_sound;

use clap::{Parser, Subcommand};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// What went wrong, in words for the user.
type CliResult<T = ()> = Result<T, String>;

/// Put games on Ferral, an OpenAL library; set it up; play files with it
#[derive(Parser)]
#[command(name = "ferral", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    task: CliTask,
}

#[derive(Subcommand)]
enum CliTask {
    Run(run::RunOptions),
    Use(switch::UseOptions),
    Config(config::ConfigOptions),
    Heads(heads::HeadsOptions),
    Speakers(speakers::SpeakersOptions),
    Info(info::InfoArguments),
    Play(play::PlayArguments),
    /// Write the man pages and shell completions under FOLDER, laid out as in /usr/share
    #[command(hide = true)]
    Manual {
        folder: PathBuf,
    },
}

/// A line on standard error, which may be closed.
fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "ferral: {message}");
}

/// A line on standard output, which may be closed: that must not stop a change halfway.
fn say(message: impl Display) {
    _ = writeln!(io::stdout(), "{message}");
}

/// A path as one word of the system's shell, for a command that the player may paste.
fn shell_word(path: &Path) -> String {
    let text = printable(&path.display().to_string());
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Names come from devices and files, and must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn cannot_write<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot write {path:?}: {error}")
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().task {
        CliTask::Run(options) => return run::run(&options),
        CliTask::Use(options) => switch::run(&options),
        CliTask::Config(options) => config::run(&options),
        CliTask::Heads(options) => heads::run(&options),
        CliTask::Speakers(options) => speakers::run(&options),
        CliTask::Info(options) => info::print(&options),
        CliTask::Play(options) => play::play(&options),
        CliTask::Manual { folder } => manual::write(&folder).map_err(cannot_write(&folder)),
    };
    outcome.map_err(tell).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
