//! Programs that call the whole API: see `tests/reliability/calls`.

#![no_main]

#[allow(dead_code, reason = "the seeded tests use the rest")]
#[path = "../../tests/reliability/calls/mod.rs"]
mod calls;
#[path = "../../tests/reliability/watch.rs"]
mod watch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _watch = watch::Watch::begin();
    match bytes {
        [0, rest @ ..] => _ = calls::run_live(rest),
        _ => _ = calls::run_and_compare(bytes),
    }
});
