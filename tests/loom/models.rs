//! Tries every order in which threads can see the library's own lock-free code.

#![cfg(test)]
#![allow(dead_code, reason = "the library uses the rest of each file")]

#[path = "../../crates/ferral-dsp/src/pcm/memory.rs"]
mod memory;
#[path = "../../crates/ferral-engine/src/mixer/handover/progress.rs"]
mod progress;
#[path = "../../crates/ferral-engine/src/mixer/voices/push/trail.rs"]
mod trail;

use loom::cell::UnsafeCell;
use loom::{model, thread};
use progress::{Position, Progress, ProgressReport, Status};
use std::sync::Arc;
use std::time::Duration;

/// Runs the mixer's part and a caller's at once.
fn race<T: 'static>(shared: T, mixer: fn(&T), caller: fn(&T)) -> Arc<T> {
    let shared = Arc::new(shared);
    let theirs = Arc::clone(&shared);
    let thread = thread::spawn(move || mixer(&theirs));
    caller(&shared);
    thread.join().unwrap();
    shared
}

fn at(frame: i64, ended: bool) -> Progress {
    Progress { position: Position::at(frame), ended, is_virtual: false, laps: frame as u32 }
}

#[test]
fn a_play_never_reads_an_earlier_plays_place_and_ends_at_its_last() {
    let mixer = |report: &ProgressReport| {
        report.publish(1, at(900, true));
        report.publish(2, at(10, false));
        report.publish(2, at(20, true));
    };
    let caller = |report: &ProgressReport| {
        let Some(Progress { position: Position { frame, .. }, laps, ended, .. }) = report.read(2) else { return };
        assert!([(10, false), (20, false), (20, true)].contains(&(frame, ended)) && i64::from(laps) <= frame);
    };
    model(move || drop(race(ProgressReport::default(), mixer, caller)));
}

#[test]
fn an_offset_comes_with_the_clock_of_the_same_render() {
    let mixer = |(status, report): &(Status, ProgressReport)| {
        for frame in [1, 2] {
            status.publish(Duration::from_nanos(frame), || (report.publish(1, at(frame as i64, false)), (1, 0)).1);
        }
    };
    let caller = |(status, report): &(Status, ProgressReport)| {
        let (progress, clock) = status.with_clock(|| report.read(1));
        assert_eq!(progress.map_or(0, |progress| progress.position.frame), clock.as_nanos() as i64);
    };
    // Each turn of the reader's loop multiplies the orders, so the switches of thread are bounded.
    let mut bounded = loom::model::Builder::new();
    bounded.preemption_bound = Some(2);
    bounded.check(move || drop(race(Default::default(), mixer, caller)));
}

#[test]
fn a_peak_is_read_once_and_never_lost() {
    model(|| {
        let caller = |(status, first): &(Status, std::cell::Cell<f32>)| first.set(status.take_peak());
        let shared = race(Default::default(), |(status, _)| status.meter(0.5, 1.0), caller);
        assert_eq!(shared.1.get() + shared.0.take_peak(), 0.5);
    });
}

#[test]
fn no_read_of_a_programs_memory_overlaps_its_freeing() {
    // The cell stands for the bytes: loom fails if its two uses are not ordered.
    let mixer = |(memory, bytes): &(memory::Memory, UnsafeCell<u8>)| {
        (0..2).for_each(|_| _ = memory.read(|_| bytes.with(|_| ())));
    };
    let caller = |(memory, bytes): &(memory::Memory, UnsafeCell<u8>)| {
        memory.revoke();
        bytes.with_mut(|_| ());
    };
    model(move || drop(race((memory::Memory::zeroed(1).unwrap(), UnsafeCell::new(0)), mixer, caller)));
}

#[test]
fn a_push_streams_trail_points_are_seen_whole() {
    let mixer = |trail: &trail::Trail| {
        trail.note(10, 100, true);
        trail.note(20, 105, false);
    };
    // Before either point, running on from the first, or standing at the second.
    let caller = |trail: &trail::Trail| assert!([7, 120, 105].contains(&trail.frame_at(30)));
    // With the reader first, loom finds no other order: the writer's own load hides the reader's from it.
    model(move || drop(race(trail::Trail::new(7), caller, mixer)));
}
