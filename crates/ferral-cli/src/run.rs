//! `ferral run`: starts a game on the library, stands in for it until it ends, and reports.

mod causes;
mod loader;
#[cfg(unix)]
mod relay;
mod watch;
#[cfg(unix)]
mod witness;

use super::{CliResult, cannot_write, tell};
use clap::ValueHint;
use loader::Preload;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use watch::{GameWatcher, Sightings};

/// The statuses that `env` and the shells use.
const OWN_FAILURE: u8 = 125;
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Start a game on Ferral
///
/// Sets the preload, the library path and LWJGL's property for the game and all that it starts. Arguments, signals
/// and the exit status pass through. The status is 127 if the game is not found, 126 if it cannot be run, and 125 if
/// this command fails before that.
#[derive(clap::Args)]
pub struct RunOptions {
    /// Render for headphones, whatever the game asks for
    #[arg(long)]
    hrtf: bool,
    /// Record all that the game plays, replacing the file
    #[arg(long, value_name = "OUT.wav", value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,
    /// Log each call with its arguments, and each error with its cause, replacing the file
    #[arg(long, value_name = "CALLS.log", value_hint = ValueHint::FilePath)]
    trace: Option<PathBuf>,
    /// End with a summary: load, underruns, peak voices, leaked objects and the most frequent errors
    #[arg(long)]
    stats: bool,
    /// The game and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "GAME", value_hint = ValueHint::CommandWithArguments)]
    game: Vec<OsString>,
}

/// A file that the library will write, still as it was, with its full path: the game may change its folder.
fn prepare(path: &Path) -> CliResult<(PathBuf, Option<File>)> {
    let full = std::path::absolute(path).map_err(cannot_write(path))?;
    if full.as_os_str().as_encoded_bytes().last().is_some_and(u8::is_ascii_whitespace) {
        return Err(cannot_write(path)("a setting cannot end in a space"));
    }
    // A pipe's reader would take the closing of it for the end.
    if full.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok((full, None));
    }
    let file = File::options().write(true).create(true).truncate(false).open(&full).map_err(cannot_write(path))?;
    Ok((full, Some(file)))
}

/// The game, ready to start. Each of its processes that uses the library leaves a summary in `summaries`.
fn command(options: &RunOptions, preload: &Preload, summaries: &Path) -> CliResult<Command> {
    let mut game = Command::new(&options.game[0]);
    game.args(&options.game[1..]).envs(preload.variables());
    fs::create_dir(summaries).map_err(cannot_write(summaries))?;
    game.env("FERRAL_STATS", summaries.join("summary.txt"));
    let [record, trace] = [&options.record, &options.trace].map(|path| path.as_deref().map(prepare).transpose());
    // Earlier files are emptied only once nothing is known to stand in the way of new ones.
    let is_found = which::which(&options.game[0]).is_ok();
    for (variable, prepared) in [("FERRAL_RECORD", record?), ("FERRAL_TRACE", trace?)] {
        let Some((path, file)) = prepared else { continue };
        file.filter(|_| is_found).map_or(Ok(()), |file| file.set_len(0)).map_err(cannot_write(&path))?;
        game.env(variable, path);
    }
    game.envs(options.hrtf.then_some(("FERRAL_FORCE_HRTF", "on")));
    Ok(game)
}

/// In the order in which they were begun.
fn read_summaries(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths.iter().filter_map(|path| fs::read_to_string(path).ok()).collect()
}

/// Removes the file of a recording or a trace that was never begun. False if it was begun.
fn discard_if_empty(path: &Path) -> bool {
    let is_empty = path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    is_empty && fs::remove_file(path).is_ok()
}

fn report(options: &RunOptions, folder: &Path, sightings: &Sightings, preload: &Preload) {
    let game = &options.game[0];
    let summaries = read_summaries(folder);
    if summaries.is_empty() && sightings.has_used_ferral {
        if options.stats {
            tell(format!("{game:?} used Ferral, but left no summary: a sandbox keeps it from writing in {folder:?}"));
        }
        if options.record.as_deref().is_some_and(discard_if_empty) {
            tell("nothing was recorded: the game played nothing, or a sandbox keeps it from the file");
        }
        return;
    }
    let lines = || summaries.iter().flat_map(|summary| summary.lines());
    let labelled = |label| lines().filter(move |line| line.starts_with(label));
    let has_opened = labelled("devices: ").any(|line| !line.starts_with("devices: 0 "));
    if options.stats {
        lines().for_each(tell);
    } else {
        labelled("recording: ").for_each(tell);
        labelled("error: ").filter(|line| !has_opened && line.contains("Open")).for_each(tell);
    }
    if let Some(path) = options.record.as_ref().filter(|_| labelled("recording: ").next().is_none()) {
        tell("nothing was recorded, as nothing was played on an output");
        discard_if_empty(path);
    }
    if has_opened {
        return;
    }
    // A short game in such a sandbox may have played between two looks.
    let is_unsure = sightings.was_hidden(folder) && !preload.paths().iter().any(|path| sightings.was_hidden(path));
    if is_unsure {
        tell(format!("{game:?} was not seen to open a device on Ferral, in a sandbox that hides {folder:?}"));
    } else {
        tell(format!("{game:?} never opened a device on Ferral"));
    }
    if summaries.is_empty() {
        causes::explain(&options.game, sightings, preload).iter().flat_map(|cause| cause.lines()).for_each(tell);
    }
}

fn supervise(options: &RunOptions) -> Result<ExitStatus, (u8, String)> {
    let own = |cause| (OWN_FAILURE, cause);
    let scratch = loader::scratch_folder().map_err(own)?;
    let summaries = scratch.path().join("summaries");
    let preload = Preload::new(&options.game[0], scratch.path()).map_err(own)?;
    let mut game = command(options, &preload, &summaries).map_err(own)?;
    #[cfg(unix)]
    let relay =
        relay::SignalRelay::prepare(&mut game).map_err(|error| own(format!("cannot catch signals: {error}")))?;
    let mut child = game.spawn().map_err(|error| {
        let status = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN };
        let mut lines = vec![format!("cannot run {:?}: {error}", options.game[0])];
        lines.extend(causes::obstacles(&options.game[..1], &Sightings::default()));
        (status, lines.join("\n"))
    })?;
    let watcher = GameWatcher::start(child.id(), preload.paths().into_iter().chain([summaries.clone()]).collect());
    #[cfg(unix)]
    let status = relay.wait(&mut child);
    #[cfg(not(unix))]
    let status = child.wait();
    report(options, &summaries, &watcher.finish(), &preload);
    status.map_err(|error| own(format!("cannot wait for the game: {error}")))
}

pub fn run(options: &RunOptions) -> ExitCode {
    match supervise(options) {
        Ok(status) => {
            #[cfg(unix)]
            let code = relay::end_like(status);
            #[cfg(not(unix))]
            let code = status.code().unwrap_or(1);
            std::process::exit(code)
        }
        Err((status, cause)) => {
            cause.lines().for_each(tell);
            for path in options.record.iter().chain(&options.trace) {
                discard_if_empty(path);
            }
            status.into()
        }
    }
}
