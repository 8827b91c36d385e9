//! `ferral info`.

use super::*;
use serde_json::{Value, json};

#[test]
fn each_setting_is_shown_with_its_origin() {
    let home = Home::new();
    fs::write(home.path(".alsoftrc"), "simd = baseline\nfrequency = 32000\nhrtf = on\ncolour = \"red\"\n").unwrap();
    let file = home.path(".alsoftrc").display().to_string();
    let facts: Value = serde_json::from_str(&home.ferral(&["info", "--json"]).expect(0, &[]).out).unwrap();
    let has = |list: &str, item: Value| assert!(facts[list].as_array().unwrap().contains(&item), "{item} in {facts:#}");
    has("settings", json!({ "key": "frequency", "value": "32000", "origin": format!("{file}:2") }));
    has("settings", json!({ "key": "drivers", "value": "null", "origin": "FERRAL_DRIVERS" }));
    has("ignored_settings", json!(format!("{file}:4: Ferral has no setting \"colour\"")));
    has("extensions", json!("ALC_FERRAL_info"));
    has("extensions", json!("AL_EXT_FLOAT32"));
    has("buffer_formats", json!("AL_FORMAT_51CHN16"));
    has("heads", facts["default_output"]["head"].clone());
    has("outputs", facts["default_output"]["name"].clone());
    assert_eq!(facts["default_output"]["rate"], 32000);
    assert_eq!(facts["vector_level"], if cfg!(target_arch = "aarch64") { "NEON" } else { "SSE2" });

    let text = home.ferral(&["info"]).expect(0, &[]).out;
    expect_all(&text, &[&format!("frequency = 32000  (from {file}:2)"), "mode: stereo, HRTF", " AL_EXT_FLOAT32"]);
}

#[test]
fn a_machine_with_no_sound_is_described_too() {
    let home = Home::new();
    let mut info = home.command("./ferral", &["info"]);
    let ran = Ran::from(info.env("FERRAL_DRIVERS", "wave").output().unwrap()).expect(0, &[]);
    expect_all(&ran.out, &["Default output: none", "AL_EXT_FLOAT32"]);
}
