//! `ferral use`, on real folders.

use super::binaries::{PeImage, mac_library};
use super::*;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

const GAME: &str = "Bob's \"game\" $2";
const OPENAL: &[&str] = &["alGenSources", "alSourcePlay", "alcOpenDevice"];
const FERRAL: &[&str] = &["alBufferFileFERRAL", "alGenSources", "alSourcePlay", "alcOpenDevice"];

/// Each path with its mode, and for a file or a link its time and what it holds.
type FolderState = BTreeMap<PathBuf, String>;

impl Home {
    fn in_game(&self, name: &str) -> PathBuf {
        self.path(GAME).join(name)
    }

    /// Writes a new file of the game's, as an update does.
    fn give(&self, name: &str, bytes: impl AsRef<[u8]>) {
        _ = fs::remove_file(self.in_game(name));
        self.write(&format!("{GAME}/{name}"), bytes);
    }

    fn has(&self, name: &str) -> Vec<u8> {
        fs::read(self.in_game(name)).unwrap()
    }

    fn state(&self) -> FolderState {
        let describe = |entry: walkdir::DirEntry| {
            let file = entry.metadata().unwrap();
            let content = if file.is_symlink() {
                format!("{:?}", entry.path().read_link())
            } else if file.is_file() {
                format!("{:x} {:?}", crc32fast::hash(&fs::read(entry.path()).unwrap()), file.modified())
            } else {
                String::new()
            };
            (entry.into_path(), format!("{:o} {content}", file.mode()))
        };
        walkdir::WalkDir::new(self.path(GAME)).into_iter().map(Result::unwrap).map(describe).collect()
    }

    #[track_caller]
    fn switch(&self, options: &[&str], says: &[&str]) -> Ran {
        let ran = self.ferral(&[&["use", GAME], options].concat()).expect(0, &[]);
        expect_all(&ran.out, says);
        ran
    }

    fn install_windows_build(&self, is_32_bit: bool) -> Vec<u8> {
        let library = PeImage { is_32_bit, exports: FERRAL, ..PeImage::default() }.bytes();
        let processor = if is_32_bit { "i686" } else { "x86_64" };
        self.write(&format!("{PREFIX}/lib/ferral/{processor}-windows/OpenAL32.dll"), &library);
        library
    }

    /// An ELF library with these functions.
    fn library(&self, functions: &[&str], flags: &[&str]) -> Vec<u8> {
        self.write("library.c", functions.iter().map(|name| format!("void {name}(void) {{}}\n")).collect::<String>());
        self.compile(&[&["-shared", "-fPIC", "library.c", "-o", "library.so"], flags].concat());
        fs::read(self.path("library.so")).unwrap()
    }
}

fn their_dll(text: &str) -> Vec<u8> {
    PeImage { exports: OPENAL, text, ..PeImage::default() }.bytes()
}

fn program(is_32_bit: bool, libraries: &[&str], text: &str) -> Vec<u8> {
    PeImage { is_32_bit, libraries, text, ..PeImage::default() }.bytes()
}

/// One file to replace, a link that leads out of the folder, and one file to add.
fn windows_game() -> Home {
    let home = Home::new();
    home.install_windows_build(false);
    home.write("elsewhere.dll", their_dll("shared"));
    home.give("natives/soft_oal.dll", their_dll("first"));
    symlink("../../elsewhere.dll", home.in_game("natives/linked.dll")).unwrap();
    home.give("game.exe", program(false, &["OPENAL32.DLL"], ""));
    home
}

#[test]
fn a_linux_game_plays_on_ferral_and_is_put_back_exactly() {
    let home = Home::new();
    home.give("lib/libopenal.so.1.19.1", home.library(OPENAL, &["-Wl,-soname,libopenal.so.1"]));
    symlink("libopenal.so.1.19.1", home.in_game("lib/libopenal.so.1")).unwrap();
    symlink(home.in_game("lib/libopenal.so.1"), home.in_game("lib/libopenal.so")).unwrap();
    symlink("nowhere", home.in_game("lib/broken.so")).unwrap();
    fs::write(home.path(GAME).join(OsStr::from_bytes(b"caf\xe9\n.bin")), home.library(OPENAL, &[])).unwrap();
    home.give("lib/libopenal_plugin.so", home.library(&["plugin"], &[]));
    home.give("lib/damaged.so", &home.library(OPENAL, &[])[..200]);
    Ran::from(home.command("mkfifo", &[&format!("{GAME}/pipe")]).output().unwrap()).expect(0, &[]);
    home.compile_game(&format!("{GAME}/game"), &["-Wl,-rpath,$ORIGIN/lib"]);
    let play = || Ran::from(home.command(&format!("./{GAME}/game"), &[]).output().unwrap()).out;
    let changed = || home.in_game("lib").metadata().unwrap().modified().unwrap();
    let before = (home.state(), changed());

    home.switch(&["--dry-run"], &["Would replace lib/libopenal.so.1.19.1 with Ferral for ", "Would replace caf"]);
    assert_eq!((home.state(), changed()), before);
    assert_eq!(play(), "");

    let said = home.switch(&[], &["Replaced lib/libopenal.so.1.19.1 with"]).out;
    assert_eq!(said.lines().count(), 3, "{said}");
    assert_eq!(play(), "Ferral, HRTF 0\n");
    let switched = home.state();
    home.switch(&[], &["lib/libopenal.so.1.19.1 is Ferral already"]);
    home.switch(&["--undo", "--dry-run"], &["Would restore lib/libopenal.so.1.19.1"]);
    assert_eq!(home.state(), switched);

    let undo = format!("./{}", said.split_once("To go back: ").unwrap().1);
    Ran::from(home.command("sh", &["-c", &undo]).output().unwrap()).expect(0, &[]);
    assert_eq!((home.state(), changed()), before);
    home.switch(&["--undo"], &["Nothing to undo"]);
}

#[test]
fn a_library_that_is_more_than_openal_is_left_alone() {
    let home = Home::new();
    home.give("libengine.so", home.library(&[OPENAL, &["engine_start"]].concat(), &[]));
    home.give("libopenal.so.0", home.library(&[OPENAL, &["alutInit"]].concat(), &[]));
    home.write("old.c", "void alutInit(void); int main(void) { alutInit(); }");
    home.compile(&["old.c", "library.so", "-o", &format!("{GAME}/old")]);
    let before = home.state();
    let ran = home.ferral(&["use", GAME]).expect(1, &["nothing was changed"]);
    expect_all(&ran.out, &["Left libengine.so alone: it has OpenAL built in", "the game takes alutInit from it"]);
    assert_eq!(home.state(), before);

    // The name that it was linked under shows that the other exports are only its insides.
    home.give("sound.bin", home.library(&[OPENAL, &["mix_inner"]].concat(), &["-Wl,-soname,libopenal.so.1"]));
    home.switch(&[], &["Replaced sound.bin"]);
}

#[test]
fn windows_programs_get_the_dll_of_their_word_size() {
    let home = Home::new();
    let builds = [true, false].map(|is_32_bit| home.install_windows_build(is_32_bit));
    home.give("Bin32/game.exe", program(true, &["kernel32.dll", "OpenAL32.dll"], ""));
    home.give("Bin64/game.exe", program(false, &[], ""));
    let plugin = PeImage { exports: &["start"], libraries: &["openal32.dll"], ..PeImage::default() };
    home.give("Bin64/plugins/sound.dll", plugin.bytes());
    home.give("launcher.exe", program(true, &[], ""));
    home.give("_CommonRedist/oalinst.exe", program(true, &["OpenAL32.dll"], ""));
    let before = home.state();
    let says = ["Added Bin32/OpenAL32.dll as Ferral for 32-bit Windows", "WINEDLLOVERRIDES=\"openal32=n,b\" %command%"];
    assert_eq!(home.switch(&[], &says).out.matches("Added").count(), 2);
    assert_eq!([home.has("Bin32/OpenAL32.dll"), home.has("Bin64/OpenAL32.dll")], builds);
    home.switch(&["--undo"], &["Removed Bin64/OpenAL32.dll"]);
    assert_eq!(home.state(), before);
}

#[test]
fn a_program_that_loads_openal_by_itself_is_found() {
    let any_cpu =
        PeImage { is_32_bit: true, is_any_cpu: true, text: "o\0p\0e\0n\0a\0l\x003\x002\0", ..PeImage::default() };
    for (game, says) in [
        (program(true, &[], "OpenAL32.dll"), "Added bin/OpenAL32.dll as Ferral for 32-bit"),
        (any_cpu.bytes(), "Added bin/OpenAL32.dll as Ferral for 64-bit"),
        (program(true, &[], "packed"), "No program here shows that it uses OpenAL"),
    ] {
        let home = Home::new();
        home.install_windows_build(true);
        home.install_windows_build(false);
        home.give("bin/game.exe", game);
        home.give("bin/tools/editor.exe", program(true, &[], ""));
        home.give("unins000.exe", program(true, &[], ""));
        assert_eq!(home.switch(&[], &[says, "Added bin/OpenAL32.dll"]).out.matches("Added").count(), 1);
    }
}

#[test]
fn dsoal_gets_its_driver() {
    let home = Home::new();
    let build = home.install_windows_build(false);
    home.give("game.exe", program(false, &["dsound.dll"], ""));
    let dsoal = PeImage { exports: &["DirectSoundCreate"], text: "dsoal-aldrv.dll", ..PeImage::default() };
    home.give("dsound.dll", dsoal.bytes());
    home.switch(&[], &["Added dsoal-aldrv.dll", "\"openal32,dsound=n,b\""]);
    home.switch(&["--undo"], &[]);
    home.give("dsoal-aldrv.dll", their_dll(""));
    home.switch(&[], &["Replaced dsoal-aldrv.dll"]);
    assert_eq!(home.has("dsoal-aldrv.dll"), build);
    assert!(!home.in_game("OpenAL32.dll").exists());
}

#[test]
fn a_missing_build_changes_nothing_and_is_named() {
    let home = windows_game();
    home.give("x86/soft_oal.dll", PeImage { is_32_bit: true, exports: OPENAL, ..PeImage::default() }.bytes());
    home.give("osx/libopenal.dylib", mac_library(OPENAL));
    let before = home.state();
    home.ferral(&["use", GAME])
        .expect(1, &["x86/soft_oal.dll needs", "32-bit Windows (i686-windows) is not installed"]);
    home.ferral(&["use", "--with", "elsewhere.dll", GAME]).expect(1, &["is not a build of Ferral"]);
    assert_eq!(home.state(), before);

    home.switch(&["--skip-missing"], &["Left x86/soft_oal.dll alone", "Replaced natives/soft_oal.dll"]);
    home.install_windows_build(true);
    home.switch(&[], &["Replaced x86/soft_oal.dll", "Left osx/libopenal.dylib alone. Ferral for ARM64 macOS"]);
    home.write("mac.dylib", mac_library(FERRAL));
    home.switch(&["--with", "mac.dylib"], &["Replaced osx/libopenal.dylib"]);
    home.switch(&["--undo"], &[]);
    assert_eq!(home.state(), before);
}

#[test]
fn updates_of_the_game_and_of_ferral_lose_nothing() {
    let home = windows_game();
    home.switch(&[], &[]);
    assert_eq!(fs::read(home.path("elsewhere.dll")).unwrap(), their_dll("shared"));
    home.give("natives/soft_oal.dll", their_dll("second"));
    home.switch(&[], &["Replaced natives/soft_oal.dll", "OpenAL32.dll is Ferral already"]);
    assert_eq!(home.has("natives/.ferral-undo/soft_oal.dll.earlier-1"), their_dll("first"));
    home.write("newer.dll", PeImage { exports: FERRAL, text: "newer", ..PeImage::default() }.bytes());
    home.switch(&["--with", "newer.dll"], &["Updated natives/soft_oal.dll", "Updated OpenAL32.dll"]);

    // This update writes into the file, where Ferral was only added.
    fs::write(home.in_game("OpenAL32.dll"), their_dll("third")).unwrap();
    home.switch(&["--undo"], &["Kept OpenAL32.dll", "Restored natives/soft_oal.dll"]);
    assert_eq!(home.has("natives/soft_oal.dll"), their_dll("second"));
    assert_eq!(home.has("OpenAL32.dll"), their_dll("third"));
    assert_eq!(home.state().len(), 6, "{:#?}", home.state());
}

#[test]
fn a_copy_that_was_changed_is_not_taken_for_the_games_own() {
    for changed in [b"damaged".to_vec(), PeImage { exports: FERRAL, text: "by hand", ..PeImage::default() }.bytes()] {
        let home = windows_game();
        home.switch(&[], &[]);
        home.give("natives/soft_oal.dll", &changed);
        home.switch(&[], &[]);
        home.switch(&["--undo"], &["kept as natives/soft_oal.dll.changed-1"]);
        assert_eq!(home.has("natives/soft_oal.dll"), their_dll("first"));
        assert_eq!(home.has("natives/soft_oal.dll.changed-1"), changed);
    }
}

/// Written out, since this is what players have on their disks.
#[test]
fn format_1_is_read_and_a_later_one_is_refused() {
    let home = Home::new();
    home.give("a/b.dll", "123456789");
    home.give("a/.ferral-undo/b.dll.original", "theirs");
    home.give("a/.ferral-undo/b.dll.copies", "1 00000000\n9 cbf43926\n");
    home.give("a/.ferral-undo/format", "ferral use, format 2\n");
    let before = home.state();
    home.ferral(&["use", "--undo", GAME]).expect(1, &["is from a newer Ferral"]);
    home.ferral(&["use", GAME]).expect(1, &["is from a newer Ferral"]);
    assert_eq!(home.state(), before);
    home.give("a/.ferral-undo/format", "ferral use, format 1\n5000000000\n");
    home.switch(&["--undo"], &["Restored a/b.dll\n"]);
    assert_eq!((home.has("a/b.dll"), home.state().len()), (b"theirs".into(), 3));
    assert_eq!(home.in_game("a").metadata().unwrap().mtime(), 5);
}

#[test]
fn a_folder_that_is_read_only_or_no_game_ends_well() {
    let home = windows_game();
    home.ferral(&["use", "missing"]).expect(1, &["cannot read the folder \"missing\""]);
    home.ferral(&["use", "elsewhere.dll"]).expect(1, &["cannot read the folder"]);
    home.write("empty/readme.txt", "");
    home.ferral(&["use", "empty"]).expect(1, &["carries no OpenAL"]);

    // The second folder to be written in, so there is something to take back.
    fs::set_permissions(home.path(GAME), fs::Permissions::from_mode(0o555)).unwrap();
    let before = home.state();
    let is_root = home.path(GAME).metadata().unwrap().uid() == 0;
    let unprivileged: &[_] = if is_root { &["setpriv", "--bounding-set=-dac_override"] } else { &[] };
    let ran = home.command("env", &[unprivileged, &["./ferral", "use", GAME]].concat()).output().unwrap();
    Ran::from(ran).expect(1, &["Permission denied", "the game is as it was"]);
    assert_eq!(home.state(), before);
    fs::set_permissions(home.path(GAME), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs `ferral use` with a fault at one of its changes to the disk. See faults.c.
fn with_fault(home: &Home, options: &[&str], fault: &str, at: u32, has_links: bool) -> Ran {
    if !home.path("faults.so").exists() {
        home.compile(&["-shared", "-fPIC", &format!("{SOURCES}/faults.c"), "-ldl", "-o", "faults.so"]);
    }
    let mut command = home.command("./ferral", &[&["use", GAME], options].concat());
    command.env("LD_PRELOAD", "./faults.so").env("FAULT", fault).env("FAULT_AT", at.to_string());
    command.envs((!has_links).then_some(("NO_LINKS", "1"))).output().unwrap().into()
}

#[test]
fn a_run_that_is_killed_at_any_step_can_be_undone_or_finished() {
    for has_links in [true, false] {
        let home = windows_game();
        let build = home.install_windows_build(false);
        let before = home.state();
        let calm = |options| with_fault(&home, options, "kill", 1000, has_links).expect(0, &[]);
        let mut at = 1;
        while with_fault(&home, &[], "kill", at, has_links).code.is_none() {
            assert!(!has_links || home.in_game("natives/soft_oal.dll").exists());
            calm(&["--undo"]);
            assert_eq!(home.state(), before, "step {at}");

            with_fault(&home, &[], "kill", at, has_links);
            calm(&[]);
            for name in ["OpenAL32.dll", "natives/soft_oal.dll", "natives/linked.dll"] {
                assert_eq!(home.has(name), build, "{name} at step {at}");
            }
            with_fault(&home, &["--undo"], "kill", at, has_links);
            calm(&["--undo"]);
            assert_eq!(home.state(), before, "step {at} of undoing");
            at += 1;
        }
        assert!(at > 15, "only {at} steps were seen");
    }
}

#[test]
fn a_disk_that_fills_or_fails_at_any_step_leaves_the_game_as_it_was() {
    for (fault, cause) in [("full", "No space left"), ("once", "Input/output error")] {
        let home = windows_game();
        let before = home.state();
        let mut failures = 0;
        for at in 1..25 {
            let ran = with_fault(&home, &[], fault, at, true);
            if ran.code == Some(0) {
                with_fault(&home, &["--undo"], "full", 1, true).expect(0, &[]);
            } else {
                ran.expect(1, &[cause, "the game is as it was"]);
                failures += 1;
            }
            assert_eq!(home.state(), before, "{fault} at step {at}");
        }
        assert!((10..24).contains(&failures), "{failures} failures");
    }
}
