//! `ferral config`.

use super::*;
use std::os::unix::fs::{PermissionsExt, symlink};

const OWN: &str = ".config/alsoft.conf";

impl Home {
    #[track_caller]
    fn config(&self, arguments: &[&str]) -> String {
        self.ferral(&[&["config"], arguments].concat()).expect(0, &[]).out
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn a_key_that_is_set_reaches_the_library() {
    let home = Home::new();
    assert_eq!(home.config(&[]), "");
    home.ferral(&["config", "get", "frequency"]).expect(1, &["does not set frequency"]);
    home.config(&["set", "Frequency", "32000"]);
    home.config(&["set", "volume_adjust", "-6"]);
    assert_eq!(home.text(OWN), "[general]\nfrequency = 32000\nvolume-adjust = -6\n");
    assert_eq!(home.config(&["get", "general.frequency"]), "32000\n");
    assert_eq!(home.config(&["list"]), "frequency = 32000\nvolume-adjust = -6\n");
    expect_all(&home.config(&["list", "--all"]), &["\nfrequency = 32000\n", "\nperiods\n", "Values: 2 to 16."]);
    expect_all(&home.ferral(&["info", "--json"]).out, &["\"rate\": 32000"]);
    home.config(&["unset", "frequency"]);
    assert_eq!(home.text(OWN), "[general]\nvolume-adjust = -6\n");
}

#[test]
fn comments_other_lines_and_the_encoding_are_kept() {
    let before = "\u{feff}# Mine\n[General]\n## periods:\n#periods = 3\n\n  HRTF=off # for now\nsends = 1\nwhat is this\n\
                  [wave]\nsends = 9\n[general]\nsends = 2\nlast = one";
    let after = "\u{feff}# Mine\n[General]\n## periods:\n#periods = 3\nperiods = 4\n\n  HRTF=on # for now\nwhat is this\n\
                 [wave]\nsends = 9\nfile = \"a #1 $$HOME.wav\"\n[general]\nlast = one\n\n[USB %5D Audio]\nhrtf = off\n";
    let encodings: [fn(&str) -> Vec<u8>; 2] =
        [|text| text.into(), |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let home = Home::new();
        home.write("dotfiles/alsoft.conf", encode(before));
        fs::set_permissions(home.path("dotfiles/alsoft.conf"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("dotfiles/alsoft.conf", home.path(".alsoftrc")).unwrap();
        home.config(&["set", "periods", "4"]);
        home.config(&["set", "hrtf", "on"]);
        home.config(&["unset", "sends"]);
        home.config(&["set", "file", "a #1 $HOME.wav"]);
        home.config(&["set", "--device", "USB ] Audio", "hrtf", "off"]);
        assert_eq!(fs::read(home.path("dotfiles/alsoft.conf")).unwrap(), encode(after));
        assert_eq!(home.path("dotfiles/alsoft.conf").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(home.config(&["get", "wave/file"]), "a #1 $HOME.wav\n");
        assert_eq!(home.config(&["--device", "usb ] audio"]), "hrtf = off\n");
        home.ferral(&["config"]).expect(0, &[":8: \"what is this\" is neither", "no setting \"last\""]);
    }
}

#[test]
fn a_bad_key_or_value_changes_nothing() {
    let home = Home::new();
    home.write(OWN, "periods = 4\n");
    for (arguments, cause) in [
        (&["periods", "1"][..], "it takes 2 to 16"),
        (&["stereo-mode", "loud"], "it takes speakers, headphones"),
        (&["frequncy", "44100"], "did you mean frequency?"),
        (&["hrtf-mode", "ambi2"], "no need of"),
        (&["logfile", "a\nperiods = 9"], "cannot be written"),
        (&["--device", "USB", "loglevel", "info"], "cannot be set for one output"),
        (&["--file", ".config", "periods", "3"], "cannot read"),
    ] {
        home.ferral(&[&["config", "set"], arguments].concat()).expect(1, &[cause]);
    }
    assert_eq!(home.text(OWN), "periods = 4\n");
}

#[test]
fn another_place_that_wins_is_named() {
    let home = Home::new();
    home.write(OWN, "");
    home.write(".alsoftrc", "periods = 5\n");
    home.ferral(&["config", "set", "drivers", "alsa"]).expect(0, &["FERRAL_DRIVERS sets drivers to \"null\""]);
    home.ferral(&["config", "unset", "periods"]).expect(0, &[".alsoftrc:1 sets periods to \"5\""]);
    home.config(&["set", "--file", "game/alsoft.ini", "periods", "6"]);
    assert_eq!(home.text("game/alsoft.ini"), "[general]\nperiods = 6\n");
}
