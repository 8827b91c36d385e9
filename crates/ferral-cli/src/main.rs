//! The `ferral` command: runs games on Ferral, describes it, and plays files. It is a client of the public API.

#![forbid(unsafe_code)]

mod info;
mod manual;
mod play;
mod run;

use clap::{Parser, Subcommand};
use openal::ffi::client::Result;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Run games on Ferral, an OpenAL library; see what it has; play files with it
#[derive(Parser)]
#[command(name = "ferral", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Options),
    Info(info::Options),
    Play(play::Options),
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

/// Names come from devices and files, and must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn cannot_write<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot write {path:?}: {error}")
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(options) => return run::run(&options),
        Command::Info(options) => info::print(&options),
        Command::Play(options) => play::play(&options),
        Command::Manual { folder } => manual::write(&folder).map_err(cannot_write(&folder)),
    };
    outcome.map_err(tell).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
