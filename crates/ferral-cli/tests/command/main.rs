//! The `ferral` command as a user runs it: installed in a folder of its own, away from settings and sound servers.

#![cfg(target_os = "linux")]

mod binaries;
mod by_ear;
mod config;
mod info;
mod play;
mod run;
mod switch;

use std::f64::consts::TAU;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// Nothing in it may be taken for a separator or a quote.
const PREFIX: &str = "my games: it's $HOME";

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command");

fn built_library() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_ferral")).with_file_name("libopenal.so")
}

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self::laid_out(&format!("{PREFIX}/bin"), &format!("{PREFIX}/lib/ferral/libopenal.so.1"))
    }

    /// With the command and the library at these places, and a link to the command at the top.
    fn laid_out(bin: &str, library: &str) -> Self {
        let home = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        let built = built_library();
        let command = home.path(bin).join("ferral");
        for (from, to) in [(Path::new(env!("CARGO_BIN_EXE_ferral")), &command), (&built, &home.path(library))] {
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::hard_link(from, to).unwrap();
        }
        std::os::unix::fs::symlink(command, home.path("ferral")).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn compile(&self, arguments: &[&str]) {
        let mut compiler = self.command("cc", &["-Wall", "-Wextra", "-Werror"]);
        Ran::from(compiler.args(arguments).output().unwrap()).expect(0, &[]);
    }

    /// The game of game.c, which asks for `libopenal.so.1` and does not say where that is.
    fn compile_game(&self, name: &str, flags: &[&str]) {
        let include = format!("-I{SOURCES}/../../../../include");
        let source = format!("{SOURCES}/game.c");
        let library = built_library();
        self.compile(&[&[&*include, &source, library.to_str().unwrap(), "-lm", "-ldl", "-o", name], flags].concat());
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.0.path()).env("FERRAL_DRIVERS", "null");
        command
    }

    fn ferral(&self, arguments: &[&str]) -> Ran {
        self.command("./ferral", arguments).output().unwrap().into()
    }

    /// The rate, and the frames of stereo.
    fn wave(&self, name: &str) -> (u32, Vec<[f64; 2]>) {
        let mut reader = hound::WavReader::open(self.path(name)).unwrap();
        let samples: Vec<_> = reader.samples::<i16>().map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();
        assert_eq!(reader.spec().channels, 2);
        (reader.spec().sample_rate, samples.as_chunks().0.to_vec())
    }
}

#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    out: String,
    errors: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), out: text(&output.stdout), errors: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    fn expect(self, code: i32, errors: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        expect_all(&self.errors, errors);
        self
    }
}

#[track_caller]
fn expect_all(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

/// The amplitude of a tone on one side.
fn amplitude(frames: &[[f64; 2]], side: usize, cycles_a_frame: f64) -> f64 {
    let part = |wave: fn(f64) -> f64| -> f64 {
        frames.iter().zip(0..).map(|(frame, at)| frame[side] * wave(TAU * cycles_a_frame * f64::from(at))).sum()
    };
    2.0 * part(f64::sin).hypot(part(f64::cos)) / frames.len() as f64
}

#[test]
fn a_wrong_command_line_gets_its_usage() {
    let home = Home::new();
    for arguments in [&[][..], &["run"], &["run", "--loud", "true"], &["play"], &["dance"]] {
        home.ferral(arguments).expect(2, &["Usage:"]);
    }
}

#[test]
fn the_manual_and_the_completions_know_the_options() {
    let home = Home::new();
    home.ferral(&["manual", "share"]).expect(0, &[]);
    let read = |name| fs::read_to_string(home.path("share").join(name)).unwrap();
    expect_all(&read("man/man1/ferral.1"), &["ferral\\-run(1)", "ferral\\-play(1)"]);
    expect_all(&read("man/man1/ferral-run.1"), &["\\-\\-record"]);
    for script in
        ["bash-completion/completions/ferral", "zsh/site-functions/_ferral", "fish/vendor_completions.d/ferral.fish"]
    {
        expect_all(&read(script), &["orbit", "concerthall"]);
    }
}

#[test]
fn the_library_holds_none_of_the_commands_crates() {
    let home = Home::laid_out("bin", "library");
    let symbols = Ran::from(home.command("nm", &["--demangle", "library"]).output().unwrap()).out;
    expect_all(&symbols, &["alSourcePlay", "ringbuf::"]);
    for name in ["clap_builder", "indicatif", "serde_json", "signal_hook", "tempfile"] {
        assert!(!symbols.contains(name), "{name} is in the library");
    }
}
