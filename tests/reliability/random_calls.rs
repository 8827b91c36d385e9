//! A short, seeded run of the programs that the `api` fuzz target makes. `PROGRAMS` sets how many.

use crate::calls::{self, Record};
use crate::watch::Watch;
use std::collections::BTreeSet;

fn programs(usual: u64) -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().map(|text| text.parse().expect("a number"));
    let first = number("FIRST_PROGRAM").unwrap_or(0);
    first..first + number("PROGRAMS").unwrap_or(usual)
}

fn bytes(mut seed: u64) -> Vec<u8> {
    let mut next = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 56) as u8
    };
    (0..3000).map(|_| next()).collect()
}

/// Every function of the headers but the `Direct` twins.
fn declared() -> BTreeSet<String> {
    let headers = std::fs::read_dir("include/AL").unwrap();
    let text: String = headers.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let names = text.split("_APIENTRY al").skip(1).map(|rest| format!("al{}", rest.split('(').next().unwrap()));
    names.filter(|name| !name.contains("Direct")).collect()
}

fn run(seed: u64, run: fn(&[u8]) -> Record) -> Record {
    println!("program {seed}");
    run(&bytes(seed))
}

#[test]
fn random_programs_cause_no_fault_and_their_failed_calls_change_nothing() {
    let records = Vec::from_iter(programs(300).map(|seed| (Watch::begin(), run(seed, calls::run_and_compare)).1));
    let live = (Watch::begin(), Vec::from_iter((0..4).map(|seed| run(seed, calls::run_live)))).1;
    let reached: BTreeSet<_> = records.iter().chain(&live).flat_map(|record| &record.reached).collect();
    let missed = Vec::from_iter(declared().into_iter().filter(|name| reached.iter().all(|call| call.0 != name)));
    assert_eq!(missed, [""; 0], "these need a row in calls/table.rs");
    let worked = reached.iter().filter(|call| !call.1).count();
    let audible: usize = records.iter().map(|record| record.audible_renders).sum();
    println!("{worked} of {} functions have worked; {audible} renders were audible", declared().len());
    assert!(worked * 100 > declared().len() * 85 && audible > 3 * records.len());
}

#[test]
fn random_programs_on_three_threads_cause_no_fault_in_real_time() {
    for seed in programs(20) {
        let _watch = Watch::begin();
        std::thread::scope(|scope| {
            (0..3).for_each(|thread| _ = scope.spawn(move || run(3 * seed + thread, calls::run_live)))
        });
    }
}
