//! `ferral use`: puts Ferral in place of the OpenAL in a game's folder, and takes it out again.

mod search;
mod store;

use crate::binary::Binary;
use crate::builds;
use crate::platform::{OperatingSystem, Platform};
use crate::{CliResult, say, shell_word, tell};
use clap::ValueHint;
use search::{GameFolder, SwitchTarget};
use std::fs::{self, File};
use std::path::PathBuf;
use store::{FileStanding, Undoing};

/// Put Ferral in place of the OpenAL that a game carries
///
/// Finds every OpenAL in and below the folder, by what it exports, and puts a copy of Ferral for the same platform in
/// its place. A Windows game that has none gets OpenAL32.dll beside its program. The game's own files are kept in
/// .ferral-undo beside where they were. Run it again after an update of the game or of Ferral.
#[derive(clap::Args)]
pub struct UseOptions {
    /// Say what would be done, and change nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Put the game's own files back
    #[arg(long, conflicts_with_all = ["with", "skip_missing"])]
    undo: bool,
    /// Take this build of Ferral, for its platform, before those that are installed
    #[arg(long, value_name = "LIBRARY", value_hint = ValueHint::FilePath)]
    with: Vec<PathBuf>,
    /// Leave alone the files for which no build of Ferral is installed, and switch the rest
    #[arg(long)]
    skip_missing: bool,
    #[arg(value_name = "GAME_FOLDER", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

/// A copy of Ferral that is to be put in place.
struct Placement<'a> {
    destination: &'a SwitchTarget,
    standing: FileStanding,
    /// Whether an earlier run has left anything for this file.
    was_known: bool,
    library: Vec<u8>,
}

pub fn run(options: &UseOptions) -> CliResult {
    let folder = &options.folder;
    fs::read_dir(folder).map_err(|error| format!("cannot read the folder {folder:?}: {error}"))?;
    // A second run waits for the first, where the system can lock a folder.
    let _lock = File::open(folder).inspect(|folder| _ = folder.lock());
    let game = GameFolder::read(folder)?;
    if options.undo { undo(&game, options.dry_run) } else { switch(&game, options) }
}

fn switch(game: &GameFolder, options: &UseOptions) -> CliResult {
    let destinations = game.destinations()?;
    let (placements, switched) = plan(game, &destinations, options)?;
    if !options.dry_run {
        place_all(&placements)?;
    }
    for Placement { destination, standing, .. } in &placements {
        let (done, to_do, rest) = match standing {
            FileStanding::Missing => ("Added", "add", "as"),
            FileStanding::OurCopy => ("Updated", "update", "to this"),
            _ => ("Replaced", "replace", "with"),
        };
        let verb = if options.dry_run { format!("Would {to_do}") } else { done.into() };
        say(format!("{verb} {} {rest} Ferral for {}", game.show(&destination.file.path()), destination.platform));
    }
    let is_for_windows = switched.iter().any(|platform| platform.system == OperatingSystem::Windows);
    if is_for_windows && !cfg!(windows) {
        let libraries = if game.has_dsoal() { "openal32,dsound" } else { "openal32" };
        say(format!("In Wine, start the game with:       WINEDLLOVERRIDES=\"{libraries}=n,b\""));
        say(format!("In Steam, set its launch options:   WINEDLLOVERRIDES=\"{libraries}=n,b\" %command%"));
    }
    if !options.dry_run && !placements.is_empty() {
        say(format!("To go back: ferral use --undo {}", shell_word(&game.path)));
    }
    Ok(())
}

/// What is to be put in place, and the platforms for which the game will then have Ferral.
fn plan<'a>(
    game: &GameFolder,
    destinations: &'a [SwitchTarget],
    options: &UseOptions,
) -> CliResult<(Vec<Placement<'a>>, Vec<Platform>)> {
    let mut placements = Vec::new();
    let mut switched = Vec::new();
    let mut missing = Vec::new();
    for destination in destinations {
        let SwitchTarget { file, platform, .. } = destination;
        let name = game.show(&file.path());
        let Some(build) = choose_build(*platform, &options.with)? else {
            let cause = builds::how_to_get(*platform);
            // Games carry libraries for machines other than the player's.
            if platform.may_run_here() && !options.skip_missing {
                missing.push(format!("{name} needs another build. {cause}"));
            } else {
                say(format!("Left {name} alone. {cause}"));
            }
            continue;
        };
        if let Some(function) = destination.needed.iter().find(|function| !build.exports.contains(*function)) {
            say(format!("Left {name} alone: the game takes {function} from it, which Ferral does not have"));
            continue;
        }
        let library = fs::read(&build.path).map_err(|error| format!("cannot read {:?}: {error}", build.path))?;
        let standing = file.standing()?;
        if fs::read(file.path()).is_ok_and(|present| present == library) {
            say(format!("{name} is Ferral already"));
        } else if standing == FileStanding::Altered {
            say(format!("Left {name} alone: it is a Ferral that this command did not put there"));
        } else {
            placements.push(Placement { destination, standing, was_known: file.is_known(), library });
        }
        switched.push(*platform);
    }
    if !missing.is_empty() {
        missing.iter().for_each(tell);
        return Err(
            "nothing was changed; --with names a build that is elsewhere, and --skip-missing goes on without".into()
        );
    }
    if switched.is_empty() {
        return Err("nothing was changed".into());
    }
    Ok((placements, switched))
}

fn choose_build(platform: Platform, given: &[PathBuf]) -> CliResult<Option<Binary>> {
    for path in given {
        let build = Binary::read(path).filter(Binary::is_ferral);
        let build = build.ok_or_else(|| format!("{path:?} is not a build of Ferral's library"))?;
        if build.platform == platform {
            return Ok(Some(build));
        }
    }
    Ok(builds::find_build(platform))
}

/// Switches all of the files or none. Everything that takes space is written before the first of them is touched.
fn place_all(placements: &[Placement]) -> CliResult {
    let mut placed = 0;
    let mut try_all = || -> CliResult {
        for placement in placements {
            placement.destination.file.stage(&placement.library)?;
        }
        for placement in placements {
            // A failure may come after the game's file has been moved away.
            placed += 1;
            placement.destination.file.place(placement.standing)?;
        }
        Ok(())
    };
    let Err(cause) = try_all() else { return Ok(()) };

    let mut is_restored = true;
    for (index, Placement { destination, standing, was_known, .. }) in placements.iter().enumerate() {
        let file = &destination.file;
        if !was_known || index < placed && *standing != FileStanding::OurCopy {
            is_restored &= file.undoing().and_then(|undoing| file.undo(&undoing)).is_ok();
        }
    }
    for placement in placements {
        is_restored &= placement.destination.file.store.tidy().is_ok();
    }
    let state = if is_restored { "the game is as it was" } else { "`ferral use --undo` puts the game back as it was" };
    Err(format!("{cause}; {state}"))
}

fn undo(game: &GameFolder, dry_run: bool) -> CliResult {
    if game.stores.is_empty() {
        say(format!("Nothing to undo: `ferral use` has changed nothing in {:?}", game.path));
    }
    for store in &game.stores {
        for file in store.files()? {
            let undoing = file.undoing()?;
            if !dry_run {
                file.undo(&undoing)?;
            }
            let name = game.show(&file.path());
            let verb = |done: &str, to_do: &str| if dry_run { format!("Would {to_do}") } else { done.into() };
            match undoing {
                Undoing::Restore => say(format!("{} {name}", verb("Restored", "restore"))),
                Undoing::Remove => say(format!("{} {name}", verb("Removed", "remove"))),
                Undoing::Keep => say(format!("{} {name}, which is the game's own", verb("Kept", "keep"))),
                Undoing::Forget => {}
                Undoing::SetAside(aside) => say(format!(
                    "{} {name}. What was there had been changed since `ferral use`: it is kept as {}",
                    verb("Restored", "restore"),
                    game.show(&aside)
                )),
            }
        }
        if !dry_run {
            store.tidy()?;
        }
    }
    Ok(())
}
