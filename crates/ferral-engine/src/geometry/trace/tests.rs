//! The tracer against physics, on levels that are turned and moved at random.

use super::background::LARGEST_SMALL_MESH;
use super::rivals::diffraction;
use super::{TracedSource, Tracer};
use crate::geometry::{Arrivals, Material, MeshData, MeshShape, Transform};
use fastrand::Rng;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A};
use std::time::Duration;

/// The least corner of a box, then its greatest.
type Cuboid = [[f32; 3]; 2];

const STEP: Duration = Duration::from_millis(10);
/// The levels of each kind that are tried. Those of even seeds are boxes, and the others triangles.
const SEEDS: u64 = 16;

fn block(x: [f32; 2], y: [f32; 2], z: [f32; 2]) -> Cuboid {
    [[x[0], y[0], z[0]], [x[1], y[1], z[1]]]
}

/// Boxes that wall in the spaces.
fn carve(spaces: &[Cuboid], thickness: f32) -> Vec<Cuboid> {
    let shells: Vec<Cuboid> =
        spaces.iter().map(|[a, b]| [a.map(|v| v - thickness), b.map(|v| v + thickness)]).collect();
    let planes = [0, 1, 2].map(|axis| {
        let mut planes: Vec<f32> = spaces.iter().chain(&shells).flatten().map(|corner| corner[axis]).collect();
        planes.sort_by(f32::total_cmp);
        planes.dedup_by(|a, b| (*a - *b).abs() < 1e-5);
        planes
    });
    let mut solids = Vec::new();
    for x in planes[0].windows(2) {
        for y in planes[1].windows(2) {
            for z in planes[2].windows(2) {
                let centre = [x, y, z].map(|ends| (ends[0] + ends[1]) / 2.0);
                let holds = |[a, b]: &Cuboid| (0..3).all(|n| a[n] < centre[n] && centre[n] < b[n]);
                if shells.iter().any(holds) && !spaces.iter().any(holds) {
                    solids.push([[x[0], y[0], z[0]], [x[1], y[1], z[1]]]);
                }
            }
        }
    }
    solids
}

fn triangles(blocks: &[Cuboid]) -> Vec<[[f32; 3]; 3]> {
    let sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let mut triangles = Vec::new();
    for block in blocks {
        for side in sides {
            let [a, b, c, d] = side.map(|corner: usize| [0, 1, 2].map(|axis| block[corner >> axis & 1][axis]));
            triangles.extend([[a, b, c], [a, d, c]]);
        }
    }
    triangles
}

/// The length of the shortest path through a chain of spaces, and its first point. The problem is convex.
fn shortest_path(listener: Vec3A, source: Vec3A, spaces: &[Cuboid]) -> (f32, Vec3A) {
    let gate = |pair: &[Cuboid]| {
        let least = Vec3A::from(pair[0][0]).max(pair[1][0].into());
        (least.as_dvec3(), Vec3A::from(pair[0][1]).min(pair[1][1].into()).max(least).as_dvec3())
    };
    let gates: Vec<_> = spaces.windows(2).map(gate).collect();
    let mut points = vec![listener.as_dvec3()];
    points.extend(gates.iter().map(|(least, greatest)| least.midpoint(*greatest)));
    points.push(source.as_dvec3());
    for _ in 0..1500 {
        for (n, (least, greatest)) in gates.iter().enumerate() {
            let [before, after] = [n, n + 2].map(|other| (points[other].distance(points[n + 1]) + 1e-3).recip());
            points[n + 1] = ((points[n] * before + points[n + 2] * after) / (before + after)).clamp(*least, *greatest);
        }
    }
    (points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>() as f32, points[1].as_vec3().into())
}

struct Stage {
    tracer: Tracer,
    random: Rng,
    placing: Affine3A,
    as_boxes: bool,
    listener: Vec3A,
    source: Vec3A,
    play: u64,
    heard: Arrivals,
}

impl Stage {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut signed = || 2.0 * random.f32() - 1.0;
        let turn = Quat::from_xyzw(signed(), signed(), signed(), signed()).normalize();
        let placing = Affine3A::from_rotation_translation(turn, Vec3::new(signed(), signed(), signed()) * 60.0);
        let (tracer, zero) = (Tracer::default(), Vec3A::ZERO);
        let as_boxes = seed.is_multiple_of(2);
        Self { tracer, random, placing, as_boxes, listener: zero, source: zero, play: 0, heard: Arrivals::PLAIN_VIEW }
    }

    fn set_shape(&mut self, index: usize, shape: MeshShape, material: Material, motion: Affine3A) {
        let transform = Transform::new(Mat4::from(self.placing * motion).to_cols_array()).unwrap();
        self.tracer.set_mesh(index, Some(MeshData { serial: 0, shape, material, transform }));
    }

    fn shape(&self, blocks: &[Cuboid]) -> MeshShape {
        if self.as_boxes { MeshShape::boxes(blocks) } else { MeshShape::triangles(&triangles(blocks)) }.unwrap()
    }

    fn build(&mut self, index: usize, blocks: &[Cuboid], transmission: f32) {
        let material = Material::new([0.2; 3], [transmission; 3]).unwrap();
        self.set_shape(index, self.shape(blocks), material, Affine3A::IDENTITY);
    }

    fn spot(&mut self, [least, greatest]: Cuboid, margin: f32) -> Vec3A {
        let within = |n: usize| least[n] + margin + self.random.f32() * (greatest[n] - least[n] - 2.0 * margin);
        [0, 1, 2].map(within).into()
    }

    /// Moves both ends, and lets one step pass. Returns whether the tracer has more to do.
    fn step(&mut self, listener: impl Into<Vec3A>, source: impl Into<Vec3A>) -> bool {
        self.listener = listener.into();
        self.source = source.into();
        let world = |point| self.placing.transform_point3a(point).to_array().into();
        self.tracer.set_listener(world(self.listener), 1.0);
        self.tracer.set_source(0, Some(TracedSource { position: world(self.source), loudness: 1.0, play: self.play }));
        self.tracer.advance(STEP, |_, _, heard| self.heard = heard)
    }

    fn wait(&mut self, steps: u32) {
        for _ in 0..steps {
            self.step(self.listener, self.source);
        }
    }

    /// How a new sound is first heard.
    fn hear(&mut self, listener: impl Into<Vec3A>, source: impl Into<Vec3A>) -> Arrivals {
        self.play += 1;
        self.step(listener, source);
        self.heard
    }

    /// Toward the last opening, in the level's coordinates.
    fn direction(&self) -> Vec3A {
        let turn = Vec3A::from(<[f32; 3]>::from(self.heard.arrival_turn));
        (self.source - self.listener).normalize() + self.placing.inverse().transform_vector3a(turn)
    }

    /// What is wrong with the sound, if it does not come by the shortest path through `spaces`.
    fn fault(&self, spaces: &[Cuboid]) -> Option<String> {
        let (length, first) = shortest_path(self.listener, self.source, spaces);
        let detour = length - self.listener.distance(self.source);
        let degrees = self.direction().angle_between(first - self.listener).to_degrees();
        let is_right = self.heard.round[0] > 0.0
            && (self.heard.detour - detour).abs() < 0.05 + 0.01 * length
            && (degrees < 8.0 || first.distance(self.listener) < 0.5);
        let local = |point| self.placing.inverse().transform_point3a(point).to_array();
        let routes = self.tracer.emitters[0].as_ref().unwrap().rivals.routes();
        let path: Vec<Vec<_>> = routes.map(|route| route.points().map(local).collect()).collect();
        (!is_right).then(|| format!("detour {} for {detour}, {degrees}° off, by {path:.3?}", self.heard.detour))
    }
}

fn decibels(gain: f32) -> f32 {
    20.0 * gain.max(1e-6).log10()
}

fn two_rooms() -> Vec<Cuboid> {
    vec![
        block([-5., 4.], [0., 3.], [0., 6.]),
        block([0., 1.], [0., 2.1], [-0.2, 0.]),
        block([-5., 4.], [0., 3.], [-7., -0.2]),
    ]
}

/// Chains of spaces, from the listener's to the source's.
fn buildings() -> Vec<(&'static str, Vec<Cuboid>)> {
    let room = |y: f32, z: [f32; 2]| block([-4., 4.], [y, y + 3.], z);
    let tunnel = |x, z| block(x, [1., 2.], z);
    vec![
        ("doorway", two_rooms()),
        ("window", vec![room(0., [0., 6.]), block([1., 2.], [1., 2.], [-0.3, 0.]), room(0., [-6., -0.3])]),
        ("hatch", vec![room(0., [0., 6.]), block([1., 2.], [3., 3.3], [1., 2.]), room(3.3, [0., 6.])]),
        (
            "corridors",
            vec![
                block([0., 2.], [0., 3.], [0., 9.]),
                block([0., 8.], [0., 3.], [0., 2.]),
                block([6., 8.], [0., 3.], [0., 9.]),
            ],
        ),
        (
            "a duct of 1 m",
            vec![
                room(0., [0., 3.]),
                tunnel([0., 1.], [-8., 0.]),
                tunnel([0., 7.], [-8., -7.]),
                tunnel([6., 7.], [-13., -7.]),
                block([4., 9.], [0., 3.], [-16., -13.]),
            ],
        ),
        (
            "two halls",
            vec![
                block([-9., 9.], [0., 12.], [0., 12.]),
                block([0., 1.], [0., 2.], [-0.2, 0.]),
                block([-9., 9.], [0., 12.], [-12., -0.2]),
            ],
        ),
    ]
}

fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
}

#[test]
fn a_new_sound_comes_by_the_shortest_path() {
    let mut faults = Vec::new();
    for (name, spaces) in buildings() {
        for seed in 0..SEEDS {
            let mut stage = Stage::new(seed);
            stage.build(0, &carve(&spaces, 0.2), 0.0);
            let listener = stage.spot(spaces[0], 0.1);
            for _ in 0..4 {
                let source = stage.spot(spaces[spaces.len() - 1], 0.1);
                if shortest_path(listener, source, &spaces).0 < 30.0 {
                    stage.hear(listener, source);
                    faults.extend(stage.fault(&spaces).map(|fault| format!("{name}, seed {seed}: {fault}")));
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn a_path_stays_taut_and_smooth_while_both_ends_move() {
    let mut faults = Vec::new();
    for (name, spaces) in buildings() {
        for seed in 0..SEEDS {
            let mut stage = Stage::new(seed);
            stage.build(0, &carve(&spaces, 0.2), 0.0);
            let [from, to] = [(); 2].map(|_| [stage.spot(spaces[0], 0.5), stage.spot(spaces[spaces.len() - 1], 0.5)]);
            if [from, to].iter().any(|ends| shortest_path(ends[0], ends[1], &spaces).0 > 30.0) {
                continue;
            }
            let steps = (from[0].distance(to[0]).max(from[1].distance(to[1])) / 0.015) as u32 + 1;
            let (mut last, mut jump) = (decibels(stage.hear(from[0], from[1]).round[0]), 0.0f32);
            for step in 1..=steps {
                let share = step as f32 / steps as f32;
                stage.step(from[0].lerp(to[0], share), from[1].lerp(to[1], share));
                jump = jump.max((decibels(stage.heard.round[0]) - last).abs());
                last = decibels(stage.heard.round[0]);
            }
            stage.wait(20);
            let fault = stage.fault(&spaces).or((jump > 1.0).then(|| format!("a jump of {jump} dB")));
            faults.extend(fault.map(|fault| format!("{name}, seed {seed}: {fault}")));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn the_shorter_of_two_doors_is_taken() {
    let mut faults = Vec::new();
    for (seed, size) in (0..SEEDS).flat_map(|seed| [(seed, [6., 3.]), (seed, [11., 9.])]) {
        let [front, back] = [[0., size[0]], [-size[0], -0.2]].map(|z| block([-size[0], size[0]], [0., size[1]], z));
        let doors = [[-4., -3.], [3., 4.]].map(|x| block(x, [0., 2.1], [-0.2, 0.]));
        let mut stage = Stage::new(seed);
        stage.build(0, &carve(&[front, back, doors[0], doors[1]], 0.2), 0.0);
        let listener = stage.spot(front, 0.3);
        for _ in 0..8 {
            let source = stage.spot(back, 0.3);
            let [left, right] = doors.map(|door| shortest_path(listener, source, &[front, door, back]).0);
            if (left - right).abs() > 1.0 {
                stage.hear(listener, source);
                let fault = stage.fault(&[front, doors[usize::from(right < left)], back]);
                faults.extend(fault.map(|fault| format!("seed {seed}, {left} or {right}: {fault}")));
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn the_loss_round_a_corner_is_maekawas() {
    assert_eq!(diffraction(0.0), Vec3A::ONE);
    for (detour, wanted) in [(0.5, [-12.45, -17.87, -23.73]), (4.0, [-20.77, -24.0, -24.0])] {
        assert!(diffraction(detour).map(decibels).abs_diff_eq(wanted.into(), 0.02), "{detour} m");
    }
}

#[test]
fn a_post_takes_little_and_nothing_jumps_behind_it() {
    for (seed, distance) in (0..SEEDS).flat_map(|seed| [(seed, 4.0), (seed, 80.0)]) {
        let mut stage = Stage::new(seed);
        stage.build(
            0,
            &[block([-0.15, 0.15], [0., 5.], [-0.15, 0.15]), block([-99., 99.], [-1., 0.], [-99., 99.])],
            0.0,
        );
        let (mut last, mut least) = (0.0, 0.0f32);
        for step in -80..80 {
            stage.step([step as f32 * 0.01, 1.5, 4.0], [0.0, 1.5, -distance]);
            let gain = decibels(stage.heard.round[1]);
            assert!((gain - last).abs() < 0.8, "seed {seed}, {distance} m, step {step}: from {last} to {gain} dB");
            last = gain;
            least = least.min(gain);
        }
        assert!((-3.5..-1.0).contains(&least), "seed {seed}: {least} dB");
        assert_eq!(stage.heard, Arrivals::PLAIN_VIEW);
    }
}

#[test]
fn a_far_sound_comes_in_by_the_door_and_over_a_hill() {
    for seed in 0..8 {
        let mut stage = Stage::new(seed);
        let house = [block([-3., 3.], [0., 3.], [-3., 3.]), block([3., 3.2], [0., 2.], [0., 1.2])];
        let mut solids = carve(&house, 0.2);
        solids.retain(|solid| solid[0][0] < 3.19);
        solids.push(block([-99., 99.], [-1., 0.], [-99., 99.]));
        stage.build(0, &solids, 0.0);
        assert!(stage.hear([-1.0, 1.5, -2.0], [30.0, 1.5, -60.0]).round[0] > 0.05, "seed {seed}");
        assert!(stage.direction().angle_between(Vec3A::new(4.0, 0.0, 2.0)) < 0.2, "seed {seed}");

        let height = |x: f32| 6.0 * (-x * x / 200.0).exp();
        let corner = |i: i32, k: i32| [i as f32 * 2.0, height(i as f32 * 2.0), k as f32 * 8.0];
        let square = |(i, k)| {
            [
                [corner(i, k), corner(i + 1, k), corner(i, k + 1)],
                [corner(i + 1, k + 1), corner(i + 1, k), corner(i, k + 1)],
            ]
        };
        let ground: Vec<_> = (-25..25).flat_map(|i| (-12..12).map(move |k| (i, k))).flat_map(square).collect();
        stage.set_shape(0, MeshShape::triangles(&ground).unwrap(), Material::EARTH, Affine3A::IDENTITY);
        let detour = stage.hear([-40.0, 1.5, 3.0], [40.0, 1.5, -3.0]).detour;
        assert!((0.48..0.6).contains(&detour), "seed {seed}: {detour} m");
    }
}

#[test]
fn each_wall_takes_its_share_once() {
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        let cell = |x: f32| carve(&[block([x, x + 3.], [0., 3.], [0., 3.])], 0.2);
        // The second is given twice.
        stage.build(0, &[cell(0.0), cell(5.0), cell(5.0)].concat(), 0.5);
        stage.build(1, &cell(10.0), 0.1);
        for (x, wanted) in [(4.0, 0.5), (6.0, 0.25), (11.0, 0.0125)] {
            // The line runs through the diagonals of the triangles.
            let heard = stage.hear([1.0, 1.5, 1.5], [x, 1.5, 1.5]);
            assert_eq!(heard.round, [0.0; 3]);
            assert!((heard.through[1] / wanted - 1.0).abs() < 0.02, "seed {seed}, at {x}: {heard:?}");
        }
    }
}

#[test]
fn a_wall_of_blocks_is_one_wall_across_its_seams() {
    let mut stage = Stage::new(0);
    let blocks: Vec<Cuboid> = (-9..9).map(|x| block([x as f32, x as f32 + 1.], [-9., 9.], [0., 1.])).collect();
    stage.build(0, &blocks, 0.5);
    for step in 0..100 {
        let heard = stage.hear([0.0, 0.0, 3.0], [step as f32 * 0.04, 0.0, -2.0]);
        assert!((0.45..0.51).contains(&heard.through[2]), "step {step}: {heard:?}");
    }
}

#[test]
fn a_crack_under_a_millimetre_is_closed() {
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        let mut solids = carve(&[block([-2., 2.], [0., 3.], [0., 3.])], 0.1);
        solids.retain(|solid| solid[0][2] > -0.05);
        solids.extend([[-2.1, -0.00045], [0.00045, 2.1]].map(|x| block(x, [-0.1, 3.1], [-0.1, 0.])));
        stage.build(0, &solids, 0.0);
        let heard = stage.hear([0.0, 1.0, 1.0], [0.0, 1.5, -1.0]);
        assert_eq!((heard.round, heard.through), ([0.0; 3], [0.0; 3]), "seed {seed}");
    }
}

#[test]
fn a_cell_of_single_surfaces_is_sealed() {
    for seed in 0..4 * SEEDS {
        let mut stage = Stage::new(seed);
        let shape = MeshShape::triangles(&triangles(&[block([0., 4.], [0., 3.], [0., 4.])])).unwrap();
        stage.set_shape(0, shape, Material::new([0.2; 3], [0.0; 3]).unwrap(), Affine3A::IDENTITY);
        assert_eq!(stage.hear([0.1, 1.0, 1.5], [-0.1, 1.0, 1.5]).round, [0.0; 3], "seed {seed}");
    }
}

#[test]
fn a_sound_on_the_floor_or_just_in_a_wall_is_in_plain_view() {
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        stage.build(0, &carve(&two_rooms(), 0.2), 0.0);
        for source in [[-3.0, 0.0, 2.0], [-3.0, -0.03, 2.0], [-5.02, 2.0, 3.0]] {
            assert_eq!(stage.hear([2.0, 1.6, 2.0], source), Arrivals::PLAIN_VIEW, "seed {seed}, {source:?}");
            assert!(stage.hear([-2.0, 1.6, -3.0], source).detour > 0.0, "seed {seed}, {source:?}");
        }
    }
}

#[test]
fn a_door_is_heard_to_shut_and_open_in_a_tenth_of_a_second() {
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        stage.build(0, &carve(&two_rooms(), 0.2), 0.0);
        let leaf = stage.shape(&[block([-1.06, 0.], [-0.03, 2.13], [-0.02, 0.02])]);
        let swing = |stage: &mut Stage, degrees: f32| {
            let motion = Affine3A::from_rotation_translation(
                Quat::from_rotation_y(degrees.to_radians()),
                Vec3::new(1.03, 0., -0.1),
            );
            stage.set_shape(1, leaf.clone(), Material::new([0.2; 3], [0.0; 3]).unwrap(), motion);
            stage.wait(1);
        };
        swing(&mut stage, 90.0);
        let open = stage.hear([-2.0, 1.5, 3.0], [-2.0, 1.5, -3.0]).round[0];
        for degrees in (0..90).rev() {
            swing(&mut stage, degrees as f32);
            assert!(degrees < 15 || stage.heard.round[0] > 0.6 * open, "seed {seed}: cut off at {degrees}°");
        }
        stage.wait(10);
        assert!(stage.heard.round[0] < 0.1 * open, "seed {seed}");
        swing(&mut stage, 90.0);
        stage.wait(10);
        assert!((stage.heard.round[0] / open - 1.0).abs() < 0.1, "seed {seed}");
        assert!((0..200).any(|_| !stage.step(stage.listener, stage.source)), "seed {seed}: it never comes to rest");
    }
}

#[test]
fn a_room_has_eyrings_decay_and_the_open_air_has_none() {
    for (seed, size) in
        (0..SEEDS).flat_map(|seed| [[4., 2.6, 3.5], [10., 4., 8.], [25., 10., 18.]].map(|size| (seed, size)))
    {
        let mut stage = Stage::new(seed);
        let space = [[0.0; 3], size];
        let (listener, solids) = (stage.spot(space, 0.5), carve(&[space], 0.2));
        stage.build(0, &solids, 0.0);
        stage.hear(listener, listener);
        let surface = 2.0 * (size[0] * size[1] + size[1] * size[2] + size[2] * size[0]);
        let decay = 0.161 * size[0] * size[1] * size[2] / (-surface * 0.8f32.ln());
        let energy = 16.0 * std::f32::consts::PI * 0.8 / (surface * 0.2);
        let room = stage.tracer.room();
        assert!((room.decay[0] / decay - 1.0).abs() < 0.08, "seed {seed}: {room:?} for {decay} s");
        assert!((room.energy[0] / energy - 1.0).abs() < 0.2, "seed {seed}: {room:?} for {energy}");

        let below = |height: f32| solids.iter().copied().filter(|solid| solid[0][1] < height).collect::<Vec<_>>();
        stage.build(0, &below(size[1] - 0.01), 0.0);
        stage.wait(10);
        assert!((0.02..0.5).contains(&(stage.tracer.room().energy[0] / energy)), "seed {seed}");
        stage.build(0, &below(-0.01), 0.0);
        stage.wait(10);
        assert_eq!(stage.tracer.room().energy, [0.0; 3], "seed {seed}");
    }
}

#[test]
fn a_hidden_source_feeds_the_reverb_by_what_gets_into_the_room() {
    let feed = |heard: Arrivals| decibels(heard.reverb_feed);
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        stage.build(0, &carve(&two_rooms(), 0.2), 0.0);
        stage.build(1, &[block([-3., -1.], [0., 2.], [2.9, 3.1])], 0.0);
        let behind_a_screen = stage.hear([-2.0, 1.2, 4.0], [-2.0, 1.2, 1.5]);
        assert!(
            behind_a_screen.round[0] < 0.3 && behind_a_screen.reverb_feed > 0.95,
            "seed {seed}: {behind_a_screen:?}"
        );

        let next_door = feed(stage.hear([-4.0, 1.5, 1.0], [-3.0, 1.5, -3.0]));
        assert!((-13.0..-7.0).contains(&next_door), "seed {seed}: {next_door} dB");

        // After a walk into the other room, it feeds the reverb as a new sound would.
        let (source, corners) =
            ([-2.0, 1.2, 1.5], [[-2.0, 1.2, 4.0], [0.5, 1.2, 4.0], [0.5, 1.2, -2.0], [-3.0, 1.2, -2.0]]);
        stage.hear(corners[0], source);
        for leg in corners.windows(2) {
            for step in 1..=200 {
                stage.step(Vec3A::from(leg[0]).lerp(leg[1].into(), step as f32 / 200.0), source);
            }
        }
        stage.wait(200);
        let walked = feed(stage.heard);
        assert!((walked - feed(stage.hear(stage.listener, source))).abs() < 0.5, "seed {seed}: {walked} dB");
    }
}

#[test]
fn any_heap_of_triangles_gives_sane_sound() {
    for seed in 0..SEEDS {
        let mut stage = Stage::new(seed);
        let scale = [1.0, 1e-3, 1e4, 1.0][seed as usize % 4];
        let space = [[-6.0 * scale; 3], [6.0 * scale; 3]];
        for step in 0..40 {
            // Corners on a coarse grid make doubled, coplanar and flat triangles.
            let mut corner = || ((stage.spot(space, 0.0) / (3.0 * scale)).round() * 3.0 * scale).to_array();
            let heap: Vec<_> = (0..12).map(|_| [corner(), corner(), corner()]).collect();
            let (listener, source) = (corner(), corner());
            let squash = Affine3A::from_scale(Vec3::new(1.0, [1.0, 0.0, -2.0][step % 3], 1.0));
            stage.set_shape(step % 4, MeshShape::triangles(&heap).unwrap(), Material::WOOD, squash);
            stage.tracer.set_mesh(stage.random.usize(0..6), None);
            stage.step(listener, source);
            let (Arrivals { round, through, detour, arrival_turn: turn, .. }, room) =
                (stage.heard, stage.tracer.room());
            assert!(
                round.iter().chain(&through).chain([&stage.heard.reverb_feed]).all(|gain| (0.0..=1.001).contains(gain)),
                "seed {seed}: {:?}",
                stage.heard
            );
            assert!(detour >= 0.0 && turn.dot(turn) <= 4.01, "seed {seed}: {:?}", stage.heard);
            assert!(
                room.decay.iter().chain(&room.energy).all(|value| (0.0..=25.0).contains(value)),
                "seed {seed}: {room:?}"
            );
        }
    }
}

/// A wall across the x axis, which tiles far below make into a large mesh. `through` tells it from other walls.
fn large_wall(serial: u64, through: f32) -> MeshData {
    let tile = |n: usize| {
        let (x, z) = ((n % 200) as f32, (n / 200) as f32);
        block([x, x + 1.0], [-201.0, -200.0], [z, z + 1.0])
    };
    let mut blocks: Vec<Cuboid> = (0..LARGEST_SMALL_MESH).map(tile).collect();
    blocks.push(WALL);
    MeshData { shape: MeshShape::boxes(&blocks).unwrap(), ..small_wall(serial, through) }
}

const WALL: Cuboid = [[-0.1, -90.0, -90.0], [0.1, 90.0, 90.0]];

fn small_wall(serial: u64, through: f32) -> MeshData {
    let material = Material::new([0.2; 3], [through; 3]).unwrap();
    MeshData { serial, shape: MeshShape::boxes(&[WALL]).unwrap(), material, transform: Transform::IDENTITY }
}

impl Stage {
    fn with_background_builds() -> Self {
        let mut stage = Self { placing: Affine3A::IDENTITY, ..Self::new(0) };
        stage.tracer.builds_in_background = true;
        stage
    }

    /// Checks the gain of a new sound across the plane of `WALL`.
    #[track_caller]
    fn expect_gain(&mut self, expected: f32) {
        let heard = self.hear([-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]);
        let gain = heard.through[2].max(heard.round[2]);
        assert!((gain - expected).abs() < 0.02, "{gain} for {expected}");
    }

    /// Runs the builds that have been ordered, and returns their number.
    fn run_builds(&mut self) -> usize {
        self.tracer.take_builds().into_iter().map(|build| build()).count()
    }
}

#[test]
fn the_level_is_traced_as_it_was_until_a_large_mesh_has_been_built() {
    let mut stage = Stage::with_background_builds();
    stage.tracer.set_mesh(0, Some(large_wall(1, 0.2)));
    stage.expect_gain(1.0);
    stage.tracer.set_mesh(1, Some(small_wall(2, 0.5)));
    stage.expect_gain(0.5);
    stage.tracer.set_mesh(1, None);
    assert_eq!(stage.run_builds(), 1);
    stage.expect_gain(0.2);

    // Of several changes during a build, only the last is built next.
    for through in [0.3, 0.4, 0.5] {
        stage.tracer.set_mesh(0, Some(large_wall(1, through)));
        stage.expect_gain(0.2);
    }
    for through in [0.3, 0.5] {
        assert_eq!(stage.run_builds(), 1);
        stage.expect_gain(through);
    }
    assert_eq!(stage.run_builds(), 0);
}

#[test]
fn a_build_is_dropped_when_its_mesh_is_deleted_or_made_small() {
    // The last is another mesh, which has taken the index of the deleted one between two steps.
    let successors = [(None, 1.0, 1.0), (Some(small_wall(1, 0.6)), 0.6, 0.6), (Some(large_wall(2, 0.6)), 1.0, 0.6)];
    for (successor, at_once, in_the_end) in successors {
        let mut stage = Stage::with_background_builds();
        for mesh in [small_wall(1, 0.2), large_wall(1, 0.4)] {
            stage.tracer.set_mesh(0, Some(mesh));
            stage.expect_gain(0.2);
        }
        stage.tracer.set_mesh(0, successor);
        stage.expect_gain(at_once);
        stage.run_builds();
        stage.expect_gain(in_the_end);
    }
}

#[test]
fn a_large_mesh_moves_at_once_even_if_it_has_to_be_built_again() {
    let (mut stage, wall) = (Stage::with_background_builds(), large_wall(1, 0.2));
    let (shift, scale) = (|x| Mat4::from_translation(Vec3::X * x), |by| Mat4::from_scale(Vec3::splat(by)));
    stage.tracer.set_mesh(0, Some(wall.clone()));
    stage.expect_gain(1.0);
    stage.run_builds();
    for (matrix, gain, builds) in
        [(shift(5.0), 1.0, 0), (shift(1.0), 0.2, 0), (shift(9e3), 1.0, 1), (scale(2.0), 0.2, 1), (scale(0.0), 1.0, 0)]
    {
        let transform = Transform::new(matrix.to_cols_array()).unwrap();
        stage.tracer.set_mesh(0, Some(MeshData { transform, ..wall.clone() }));
        stage.expect_gain(gain);
        assert_eq!(stage.run_builds(), builds);
        stage.expect_gain(gain);
    }
}
