//! `ferral run`, and through it the library's trace, recording and statistics.

use super::binaries::PeImage;
use super::*;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

/// A home with `./game`.
fn with_game(home: Home) -> Home {
    home.compile_game("game", &[]);
    home
}

/// For how long the game's tone is in a recording: on the left alone, at twice a quarter of full scale.
fn seconds_of_tone(home: &Home, name: &str) -> f64 {
    let (rate, frames) = home.wave(name);
    let level = |window, side| amplitude(window, side, 1000.0 / f64::from(rate));
    let windows = frames.chunks_exact(rate as usize / 100);
    windows.filter(|window| (level(window, 0) - 0.5).abs() < 0.02 && level(window, 1) < 0.01).count() as f64 / 100.0
}

#[test]
fn the_library_is_found_in_a_build_a_tarball_and_an_install() {
    for home in
        [Home::laid_out("build", "build/libopenal.so"), Home::laid_out("a", "a/lib/ferral/libopenal.so.1"), Home::new()]
    {
        let ran = with_game(home).ferral(&["run", "./game"]).expect(0, &[]);
        assert_eq!((&*ran.out, &*ran.errors), ("Ferral, HRTF 0\n", ""));
    }
    Home::laid_out("bin", "lib/libopenal.so.1").ferral(&["run", "true"]).expect(125, &["cannot find libopenal.so.1"]);
}

#[test]
fn arguments_variables_and_the_status_pass_through() {
    let home = Home::new();
    let script = r#"printf '<%s>' "$@"; echo "$LD_PRELOAD $LD_LIBRARY_PATH $JAVA_TOOL_OPTIONS"; exit 42"#;
    let mut command =
        home.command("./ferral", &["run", "sh", "-c", script, "sh", "a b", "", "--stats", "$HOME;", "--"]);
    command.env("LD_PRELOAD", "libm.so.6").env("LD_LIBRARY_PATH", "/theirs").env("JAVA_TOOL_OPTIONS", "-Xss1m");
    let ran = Ran::from(command.output().unwrap()).expect(42, &["\"sh\" never opened a device"]);
    expect_all(
        &ran.out,
        &["<a b><><--stats><$HOME;><-->libm.so.6:/", ":/theirs -Xss1m -Dorg.lwjgl.openal.libname=\"/"],
    );
    home.ferral(&["run", "--", "./missing"]).expect(127, &["cannot run \"./missing\""]);
    home.ferral(&["run", "--", "/dev/null"]).expect(126, &["cannot run"]);
    home.ferral(&["run", "--record", "no/such.wav", "true"]).expect(125, &["cannot write \"no/such.wav\""]);
}

#[test]
fn a_run_that_does_not_start_leaves_earlier_files_alone_and_makes_none() {
    let home = Home::new();
    fs::write(home.path("kept.wav"), "an earlier recording").unwrap();
    for (status, rest) in [(127, &["./typo"][..]), (126, &["/dev/null"]), (125, &["--trace", "no/such.log", "true"])] {
        home.ferral(&[&["run", "--record", "kept.wav"], rest].concat()).expect(status, &[]);
        assert_eq!(fs::read(home.path("kept.wav")).unwrap(), b"an earlier recording");
        home.ferral(&[&["run", "--record", "new.wav"], rest].concat()).expect(status, &[]);
        assert!(!home.path("new.wav").exists());
    }
}

#[test]
fn signals_reach_the_game_and_its_death_is_the_commands() {
    let home = Home::new();
    let ended = |trap: &str, signal: &str| {
        let script = format!("{trap} echo ready; while sleep 0.05; do :; done");
        let mut command = home.command("./ferral", &["run", "sh", "-c", &script]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        home.command("sh", &["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        // The pipe closes only when the game has ended.
        assert_eq!(lines.count(), 0);
        child.wait().unwrap()
    };
    assert_eq!(ended("trap 'exit 3' USR1;", "USR1").code(), Some(3));
    assert_eq!(ended("", "TERM").signal(), Some(15));
    assert_eq!(ended("", "KILL").signal(), Some(9));
}

#[test]
fn each_signal_reaches_the_game_once_whoever_it_was_sent_to() {
    let home = with_game(Home::new());
    for launcher in ["env", "setsid"] {
        // A shell that starts the tests in the background has them ignore SIGINT.
        let mut command = home.command("env", &["--default-signal", "./ferral", "run", launcher, "./game", "signals"]);
        let mut child = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "ready");
        // The second signal is relayed after any repeat of the first, which would then be read in its place.
        for target in ["-", "", "-", "-", ""] {
            for (signal, target) in [(libc::SIGUSR1, target), (libc::SIGTERM, "")] {
                home.command("sh", &["-c", &format!("kill -{signal} {target}{}", child.id())]).status().unwrap();
                assert_eq!(lines.next().unwrap(), signal.to_string(), "{launcher}");
            }
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

#[test]
fn hrtf_is_forced_on_a_game_that_turns_it_off() {
    assert_eq!(with_game(Home::new()).ferral(&["run", "--hrtf", "./game"]).out, "Ferral, HRTF 1\n");
}

#[test]
fn a_recording_holds_the_sound_however_the_game_ends() {
    let home = with_game(Home::new());
    for (end, code) in [("close", 0), ("exit", 7)] {
        let script = format!("cd / && exec \"$HOME/game\" {end}");
        home.ferral(&["run", "--record", "a b:c.wav", "sh", "-c", &script]).expect(code, &["recording: ", "a b:c.wav"]);
        assert!((0.17..0.21).contains(&seconds_of_tone(&home, "a b:c.wav")), "{end}");
    }
    home.ferral(&["run", "--record", "none.wav", "true"]).expect(0, &["nothing was recorded"]);
    assert!(!home.path("none.wav").exists());
}

#[test]
fn a_recording_goes_on_through_a_restart_and_takes_a_new_file_for_a_new_rate() {
    let home = with_game(Home::new());
    home.ferral(&["run", "--record", "out.wav", "./game", "again"]).expect(0, &["out.wav", "out-2.wav"]);
    assert!((0.34..0.41).contains(&seconds_of_tone(&home, "out.wav")));
    assert!((0.17..0.21).contains(&seconds_of_tone(&home, "out-2.wav")));
    assert_eq!(home.wave("out-2.wav").0, 44_100);
}

#[test]
fn the_trace_names_arguments_enums_and_causes() {
    let home = with_game(Home::new());
    home.ferral(&["run", "--trace", "calls.log", "./game"]).expect(0, &[]);
    let calls = [
        " alcOpenDevice(devicename=NULL) = 0x",
        ", attrlist={ALC_FREQUENCY: 48000, ALC_HRTF_SOFT: 0}) = 0x",
        ", param=ALC_HRTF_SOFT, size=1, values=[0])\n",
        " alGetString(param=AL_VENDOR) = \"Ferral\"\n",
        " alBufferData(buffer=1, format=AL_FORMAT_MONO16, data=0x",
        " alGenSources(n=3, sources=[1, 2, 3])\n",
        " alSourcefv(source=2, param=AL_POSITION, values=[-1.0, 0.0, 0.0])\n",
        " alSourcef(source=1, param=AL_PITCH, value=-1.0) ! AL_INVALID_VALUE: source 1: AL_PITCH ",
        " alSourcePlay(source=99) ! AL_INVALID_NAME: there is no source 99\n",
        " alGetError() = AL_INVALID_VALUE\n",
        r#" alIsExtensionPresent(extname="a\"b\nc\xff") = 0"#,
        " alEffecti(effect=1, param=AL_EFFECT_TYPE, value=AL_EFFECT_ECHO)\n",
        " alEffectf(effect=1, param=AL_ECHO_DAMPING, value=0.25)\n",
        " alSourcefDirect(context=0x",
        " alGetSourcei(source=1, param=AL_SOURCE_STATE, value=[AL_STOPPED])\n",
    ];
    expect_all(&fs::read_to_string(home.path("calls.log")).unwrap(), &calls);
    assert_eq!(home.ferral(&["run", "--trace", "/dev/full", "./game"]).expect(0, &[]).out, "Ferral, HRTF 0\n");
}

#[test]
fn the_summary_counts_voices_leaks_and_errors() {
    let home = with_game(Home::new());
    for (end, code, devices) in [("close", 0, "1 opened, 0 not closed"), ("exit", 7, "1 opened, 1 not closed")] {
        let lines = [
            devices,
            "% of a core, over 0.",
            "underruns: 0\n",
            "peak voices: 2\n",
            "leaked: 1 context, 2 sources, 1 buffer, 1 effect\n",
            "errors: 4\nferral: error: 3 x AL_INVALID_VALUE in alSourcef, first: source 1: AL_PITCH",
            "error: 1 x AL_INVALID_NAME in alSourcePlay",
        ];
        let ran = home.ferral(&["run", "--stats", "./game", end]).expect(code, &lines);
        assert!(!ran.errors.contains("load: 0.00%"), "{ran:?}");
    }
}

#[test]
fn a_device_that_would_not_open_is_explained() {
    let home = with_game(Home::new());
    let ran = Ran::from(home.command("./ferral", &["run", "./game"]).env("FERRAL_DRIVERS", "wave").output().unwrap());
    ran.expect(1, &["in alcOpenDevice", "never opened a device"]);
}

#[test]
fn the_advice_for_a_bundled_openal_works_as_given_and_twice() {
    let home = with_game(Home::new());
    let bundled = "Bob's game/audio.so";
    home.write("Bob's game/theirs.c", "int alcOpenDevice, alGenSources, alSourcePlay;");
    home.compile(&["-shared", "Bob's game/theirs.c", "-o", bundled]);
    let theirs = fs::read(home.path(bundled)).unwrap();
    home.ferral(&["run", "./game", "load", "./missing"]).expect(1, &["comes with its own OpenAL"]);
    let ran =
        home.ferral(&["run", "sh", "-c", "./game load \"$0\"; exit", bundled]).expect(0, &["loaded its own OpenAL"]);
    let advice = format!("./{}", ran.errors.lines().last().unwrap().trim_start_matches("ferral:").trim());
    for _ in 0..2 {
        Ran::from(home.command("sh", &["-c", &advice]).output().unwrap()).expect(0, &[]);
        assert!(fs::read(home.path(bundled)).unwrap() == fs::read(built_library()).unwrap());
    }
    home.ferral(&["use", "--undo", "Bob's game"]).expect(0, &[]);
    assert!(fs::read(home.path(bundled)).unwrap() == theirs);
}

#[test]
fn a_game_that_no_variable_can_reach_gets_the_true_cause() {
    let home = Home::new();
    home.write("windows/game.exe", PeImage { is_32_bit: true, ..PeImage::default() }.bytes());
    for (status, words) in [(126, &["windows/game.exe"][..]), (0, &["true", "windows/game.exe"])] {
        home.ferral(&[&["run"], words].concat()).expect(status, &["is a 32-bit Windows program", "ferral use '"]);
    }

    home.write("inside.c", r#"char text[] = "ALSOFT_CONF ALSOFT_LOGFILE ALC_SOFT_loopback"; int main(void) {}"#);
    home.compile(&["inside.c", "-s", "-o", "inside"]);
    home.ferral(&["run", "./inside"]).expect(0, &["inside\" has OpenAL linked in statically"]);
    home.ferral(&["run", "true"]).expect(0, &["it may not use OpenAL"]);

    if cfg!(target_arch = "x86_64") {
        home.write("old.c", "void _start(void) {}");
        home.compile(&["-m32", "-nostdlib", "old.c", "-o", "old"]);
        let ran = home.ferral(&["run", "./old"]);
        expect_all(&ran.errors, &["old\" is a 32-bit Linux program", "(i686-linux) is not installed"]);
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_build_of_the_other_word_size_is_offered_to_the_loader() {
    let home = Home::laid_out("bin", "lib/ferral/libopenal.so.1");
    home.write("lib/ferral/i686-linux/a.c", "int alcOpenDevice, alGenSources, alSourcePlay, alBufferFileFERRAL;");
    let library = "lib/ferral/i686-linux/libopenal.so.1";
    home.compile(&["-m32", "-nostdlib", "-shared", "lib/ferral/i686-linux/a.c", "-o", library]);
    let script = r#"IFS=:; for folder in $LD_LIBRARY_PATH; do realpath "$folder/libopenal.so.1"; done"#;
    let found = home.ferral(&["run", "sh", "-c", script]).out;
    let expected = ["lib/ferral/libopenal.so.1", library].map(|name| home.path(name).canonicalize().unwrap());
    assert_eq!(found.lines().map(PathBuf::from).collect::<Vec<_>>(), expected);
}

#[test]
fn a_sandbox_is_named_only_when_it_hides_something() {
    let home = with_game(Home::laid_out("bin", "lib/ferral/libopenal.so.1"));
    if !home.command("unshare", &["-rm", "true"]).status().is_ok_and(|status| status.success()) {
        return eprintln!("skipped: this system allows no namespaces");
    }
    fs::hard_link(home.path("lib/ferral/libopenal.so.1"), home.path("lib/ferral/libopenal.so")).unwrap();
    let hiding = |folder: &str, game: &str| {
        let script = format!("mount -t tmpfs none {folder} && {game}");
        home.ferral(&["run", "--stats", "unshare", "-rm", "sh", "-c", &script])
    };
    if !home.path("").starts_with("/tmp") {
        hiding("/tmp", "./game").expect(0, &["devices: 1 opened"]);
    }
    let ran = hiding(".cache", "./game again").expect(0, &["used Ferral, but left no summary"]);
    assert!(!ran.errors.contains("never opened"), "{ran:?}");
    hiding("lib", "sleep 1").expect(0, &["in a sandbox, which hides", "libopenal.so.1"]);
}
