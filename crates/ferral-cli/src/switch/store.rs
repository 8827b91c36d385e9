//! `.ferral-undo`: what `ferral use` keeps in each folder in which it changes a file.
//!
//! Players keep these folders for years, so a change of this layout needs a new `FORMAT`.
//!
//! | file | holds |
//! |---|---|
//! | `format` | `FORMAT`, and on a second line when the folder had last been changed, in nanoseconds since 1970 |
//! | `NAME.original` | the game's own file or link. There is none if the game had no `NAME` |
//! | `NAME.earlier-N` | originals that an update of the game has since replaced |
//! | `NAME.copies` | the size and CRC-32 of each copy of Ferral that was put at `NAME`, a line each |
//! | `NAME.new` | a file that is being written |
//!
//! There is no journal. Each step is one rename, link or removal, in such an order that the files alone always show
//! what is the game's: a copy is listed before it is put in place, and unlisted after it is gone. Undoing writes no
//! data, so it works on a full disk.

use crate::binary::Binary;
use crate::{CliResult, cannot_write};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub const FOLDER_NAME: &str = ".ferral-undo";
const FORMAT: &str = "ferral use, format 1";

/// The `.ferral-undo` of one of the game's folders. It may not exist yet.
#[derive(Clone)]
pub struct UndoStore {
    game_folder: PathBuf,
    path: PathBuf,
    /// When the game's folder had last been changed, before the store was made in it.
    modified: SystemTime,
}

/// A name in a game's folder, with what the store holds for it.
pub struct GameFile {
    pub store: UndoStore,
    name: OsString,
}

/// What is under a name now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileStanding {
    Missing,
    /// Ferral, as `ferral use` put it there.
    OurCopy,
    /// The game's own, as it came or from an update.
    GamesOwn,
    /// Neither: a copy that was patched or damaged, or a Ferral that was put there by hand.
    Altered,
}

/// What it takes to undo the switch of one file.
pub enum Undoing {
    Restore,
    /// Ferral was added, so there is nothing to put back.
    Remove,
    /// The game has put a file of its own there, which would have replaced the original anyway.
    Keep,
    Forget,
    /// Restore, after moving what is there to this path.
    SetAside(PathBuf),
}

impl UndoStore {
    pub fn open(game_folder: &Path) -> CliResult<Self> {
        let path = game_folder.join(FOLDER_NAME);
        if path.symlink_metadata().is_ok_and(|file| !file.is_dir()) {
            return Err(format!("{path:?} is in the way: it is not a folder"));
        }
        let format = path.join("format");
        let modified = match read_if_present(&format)? {
            None => game_folder.metadata().and_then(|folder| folder.modified()).ok(),
            Some(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                let mut lines = text.lines();
                if lines.next() != Some(FORMAT) {
                    return Err(format!("{format:?} is from a newer Ferral, or damaged: this one reads {FORMAT:?}"));
                }
                lines.next().and_then(|line| line.parse().ok()).map(|time| UNIX_EPOCH + Duration::from_nanos(time))
            }
        };
        Ok(Self { game_folder: game_folder.into(), path, modified: modified.unwrap_or_else(SystemTime::now) })
    }

    fn create(&self) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let format = self.path.join("format");
        if exists(&format) {
            return Ok(());
        }
        let time = self.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        write_at_once(&format, format!("{FORMAT}\n{time}\n").as_bytes())
    }

    fn entries(&self) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path())).collect()
    }

    /// The files that it holds something for.
    pub fn files(&self) -> CliResult<Vec<GameFile>> {
        let entries = self.entries().map_err(|error| format!("cannot read {:?}: {error}", self.path))?;
        let known = entries.iter().filter(|path| matches!(extension(path), "original" | "copies"));
        let mut names: BTreeSet<_> = known.filter_map(|path| path.file_stem()).collect();
        // The stem of `...copies` is `..`, which is no file of this folder.
        names.retain(|name| Path::new(name).file_name().is_some());
        Ok(names.into_iter().map(|name| GameFile { store: self.clone(), name: name.into() }).collect())
    }

    /// Removes half-written files, and then the store itself if nothing is left in it.
    pub fn tidy(&self) -> CliResult {
        if !exists(&self.path) {
            return Ok(());
        }
        let tidy = || -> io::Result<()> {
            let format = self.path.join("format");
            let mut is_in_use = false;
            for path in self.entries()? {
                if extension(&path) == "new" {
                    remove(&path)?;
                } else if path != format {
                    is_in_use = true;
                }
            }
            if !is_in_use {
                remove(&format)?;
                fs::remove_dir(&self.path)?;
                // Only a folder's owner may do this.
                _ = File::open(&self.game_folder).and_then(|folder| folder.set_modified(self.modified));
            }
            Ok(())
        };
        tidy().map_err(|error| format!("cannot remove {:?}: {error}", self.path))
    }
}

impl GameFile {
    pub fn at(path: &Path) -> CliResult<Self> {
        let store = UndoStore::open(path.parent().unwrap_or(path))?;
        Ok(Self { store, name: path.file_name().unwrap_or_default().into() })
    }

    pub fn path(&self) -> PathBuf {
        self.store.game_folder.join(&self.name)
    }

    fn part(&self, extension: &str) -> PathBuf {
        self.store.path.join(&self.name).with_added_extension(extension)
    }

    fn original(&self) -> PathBuf {
        self.part("original")
    }

    /// A link leads to it from where the link was, and not from the store.
    pub fn original_library(&self) -> Option<Binary> {
        let target = self.original().read_link().map(|target| self.store.game_folder.join(target));
        Binary::read(&target.unwrap_or(self.original()))
    }

    pub fn is_missing(&self) -> bool {
        !exists(&self.path())
    }

    /// Whether the store holds anything for it.
    pub fn is_known(&self) -> bool {
        exists(&self.part("copies")) || exists(&self.original())
    }

    /// Whether it is a copy of Ferral where the game had nothing.
    pub fn was_added(&self) -> bool {
        !exists(&self.original()) && self.is_our_copy() == Ok(true)
    }

    fn is_our_copy(&self) -> CliResult<bool> {
        let Some(copies) = read_if_present(&self.part("copies"))? else { return Ok(false) };
        if !self.path().symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(false);
        }
        let present = checksum(&read_if_present(&self.path())?.unwrap_or_default());
        Ok(String::from_utf8_lossy(&copies).lines().any(|line| line == present))
    }

    pub fn standing(&self) -> CliResult<FileStanding> {
        let path = self.path();
        let original = self.original();
        if self.is_missing() {
            return Ok(FileStanding::Missing);
        }
        if self.is_our_copy()? {
            return Ok(FileStanding::OurCopy);
        }
        if !exists(&original) || is_same(&path, &original) {
            return Ok(FileStanding::GamesOwn);
        }
        // An update may have turned the file into a link to a new one, which has been switched in its turn.
        if path.canonicalize().is_ok_and(|target| Self::at(&target).and_then(|file| file.is_our_copy()) == Ok(true)) {
            return Ok(FileStanding::GamesOwn);
        }
        let ships_ferral = self.original_library().is_some_and(|binary| binary.is_ferral());
        let is_update =
            Binary::read(&path).is_some_and(|new| new.exports_openal() && (ships_ferral || !new.is_ferral()));
        Ok(if is_update { FileStanding::GamesOwn } else { FileStanding::Altered })
    }

    /// Writes all that `place` needs, and leaves the game's file alone.
    pub fn stage(&self, library: &[u8]) -> CliResult {
        let mut copies = read_if_present(&self.part("copies"))?.unwrap_or_default();
        let line = checksum(library);
        if !String::from_utf8_lossy(&copies).lines().any(|listed| listed == line) {
            copies.extend(format!("{line}\n").bytes());
        }
        let stage = || -> io::Result<()> {
            self.store.create()?;
            write_at_once(&self.part("copies"), &copies)?;
            write_new(&self.part("new"), library)?;
            if let Ok(present) = self.path().metadata() {
                // FAT has no permissions to set.
                _ = fs::set_permissions(self.part("new"), present.permissions());
            }
            Ok(())
        };
        stage().map_err(|error| format!("cannot write in {:?}: {error}", self.store.game_folder))
    }

    /// Puts the staged copy in place, and keeps what was there if that is the game's.
    pub fn place(&self, standing: FileStanding) -> CliResult {
        let path = self.path();
        if standing == FileStanding::GamesOwn {
            self.keep_original().map_err(cannot_write(&path))?;
        }
        // The original must be on the disk before its name is taken. Windows cannot open a folder to ask for that.
        _ = File::open(&self.store.path).and_then(|folder| folder.sync_all());
        fs::rename(self.part("new"), &path).map_err(cannot_write(&path))
    }

    fn keep_original(&self) -> io::Result<()> {
        let path = self.path();
        let original = self.original();
        if is_same(&path, &original) {
            remove(&original)?;
        } else if exists(&original) {
            fs::rename(&original, first_free(|number| self.part(&format!("earlier-{number}"))))?;
        }
        // With a link, the game has a library at every moment. FAT has none.
        fs::hard_link(&path, &original).or_else(|_| fs::rename(&path, &original))
    }

    pub fn undoing(&self) -> CliResult<Undoing> {
        let has_original = exists(&self.original());
        Ok(match self.standing()? {
            FileStanding::Missing | FileStanding::OurCopy if has_original => Undoing::Restore,
            FileStanding::Missing => Undoing::Forget,
            FileStanding::OurCopy => Undoing::Remove,
            FileStanding::GamesOwn => Undoing::Keep,
            FileStanding::Altered => {
                Undoing::SetAside(first_free(|number| self.path().with_added_extension(format!("changed-{number}"))))
            }
        })
    }

    pub fn undo(&self, undoing: &Undoing) -> CliResult {
        let path = self.path();
        let undo = || -> io::Result<()> {
            match undoing {
                Undoing::Restore => fs::rename(self.original(), &path)?,
                Undoing::Remove => remove(&path)?,
                Undoing::Keep | Undoing::Forget => {}
                Undoing::SetAside(aside) => {
                    fs::rename(&path, aside)?;
                    fs::rename(self.original(), &path)?;
                }
            }
            if !exists(&self.store.path) {
                return Ok(());
            }
            for entry in self.store.entries()? {
                if entry.file_stem() == Some(&self.name) && extension(&entry).starts_with("earlier-") {
                    remove(&entry)?;
                }
            }
            remove(&self.original())?;
            remove(&self.part("copies"))
        };
        undo().map_err(|error| format!("cannot restore {path:?}: {error}"))
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{} {:08x}", bytes.len(), crc32fast::hash(bytes))
}

/// A link that leads nowhere exists too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn first_free(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    let mut number = 1;
    while exists(&numbered(number)) {
        number += 1;
    }
    numbered(number)
}

/// Whether two links name the same target, or two files hold the same bytes.
fn is_same(one: &Path, other: &Path) -> bool {
    if one.is_symlink() || other.is_symlink() {
        return one.read_link().ok() == other.read_link().ok();
    }
    matches!((fs::read(one), fs::read(other)), (Ok(one), Ok(other)) if one == other)
}

fn read_if_present(path: &Path) -> CliResult<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {path:?}: {error}")),
    }
}

/// A read-only disk refuses even to remove what is not there.
fn remove(path: &Path) -> io::Result<()> {
    if exists(path) { fs::remove_file(path) } else { Ok(()) }
}

/// Never through a link that has the name, and with the bytes on the disk when it returns.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove(path)?;
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// The file is at every moment either as it was or complete.
fn write_at_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let new = path.with_added_extension("new");
    write_new(&new, bytes)?;
    fs::rename(new, path)
}
