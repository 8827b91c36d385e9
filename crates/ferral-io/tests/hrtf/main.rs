//! HRTFs against the measurements that they are made from.

#[cfg(target_os = "linux")]
mod sofa_forms;

use ferral_dsp::kernels::Fft;
use ferral_dsp::spatial::{Gains, Headphones, HrirSet, Hrtf, ItdEstimator, Vec3};
use ferral_io::hrtf::{check, load, parse};
use num_complex::Complex32;
use std::sync::Arc;

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";
const SIZE: usize = 4096;

/// The third-octave levels from 200 Hz to 12.5 kHz at each ear, in dB, and the ITD in microseconds.
struct Heard {
    levels: [Vec<f32>; 2],
    itd: f32,
}

fn meters(rate: f32) -> (Fft, ItdEstimator) {
    (Fft::new(SIZE), ItdEstimator::new(rate / SIZE as f32))
}

impl Heard {
    fn new((transform, estimator): &(Fft, ItdEstimator), ears: [&[f32]; 2], rate: f32, more_itd: f32) -> Self {
        let (spectra, bin_hz) = (ears.map(|ear| transform.spectrum(ear)), rate / SIZE as f32);
        let edge = |sixths: i32| (1000.0 * (sixths as f32 / 6.0).exp2() / bin_hz).ceil() as usize;
        let level =
            |bins: &[Complex32]| 10.0 * (bins.iter().map(Complex32::norm_sqr).sum::<f32>() / bins.len() as f32).log10();
        let levels =
            spectra.each_ref().map(|bins| (-7..12).map(|n| level(&bins[edge(2 * n - 1)..edge(2 * n + 1)])).collect());
        Self { levels, itd: 1e6 * (estimator.itd(&spectra[0], &spectra[1]) + more_itd / rate) }
    }
}

/// Hears each direction through an HRTF, as the mixer would.
fn hear(hrtf: Arc<Hrtf>, rate: u32, directions: &[Vec3]) -> Vec<Heard> {
    let (headphones, meters) = (Headphones::new(hrtf, rate, 0), meters(rate as f32));
    let filters = headphones.ear_filters();
    let hear = |direction: &Vec3| {
        let (mut gains, mut ears) = (Gains::SILENT, [[0.0; 512]; 2]);
        headphones.pan(*direction, 1.0, [0.0; 2], 1.0, &mut gains);
        for (bus, taps) in filters.as_flattened().iter().enumerate() {
            let ear = &mut ears[bus / filters[0].len()];
            ear.iter_mut().zip(taps).for_each(|(sum, tap)| *sum += gains.of(bus) * tap);
        }
        Heard::new(&meters, [&ears[0], &ears[1]], rate as f32, gains.delays[0] - gains.delays[1])
    };
    directions.iter().map(hear).collect()
}

fn rms(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    f32::sqrt(sum / count)
}

/// The rms errors of level, less what all directions share, of the level between the ears, and of ITD.
fn errors(hrtf: Arc<Hrtf>, rate: u32, measured: &HrirSet) -> [f32; 3] {
    let meters = meters(measured.rate);
    let pairs =
        measured.responses.chunks(2 * measured.taps).map(|pair| pair.split_at(measured.taps)).zip(&measured.itds);
    let wanted = pairs.map(|(ears, itd)| Heard::new(&meters, ears.into(), measured.rate, *itd));
    let both: Vec<_> = hear(hrtf, rate, &measured.directions).into_iter().zip(wanted).collect();
    let off = |ear: usize, band: usize| both.iter().map(move |(a, b)| a.levels[ear][band] - b.levels[ear][band]);
    let bands = 0..both[0].0.levels[0].len();
    let own = |band| {
        let shared = off(1, band).sum::<f32>() / both.len() as f32;
        off(1, band).map(move |error| error - shared)
    };
    let between = |band| off(1, band).zip(off(0, band)).map(|(right, left)| right - left);
    [rms(bands.clone().flat_map(own)), rms(bands.flat_map(between)), rms(both.iter().map(|(a, b)| a.itd - b.itd))]
}

/// Directions spread evenly over the sphere.
fn sphere(count: usize) -> Vec<Vec3> {
    let direction = |index: usize| {
        let up = 2.0 * (index as f32 + 0.5) / count as f32 - 1.0;
        let (sin, cos) = (2.4 * index as f32).sin_cos();
        let radius = (1.0 - up * up).sqrt();
        Vec3::new(radius * sin, up, radius * cos)
    };
    (0..count).map(direction).collect()
}

fn kemar() -> Vec<u8> {
    std::fs::read(KEMAR).expect("this test needs Debian's libmysofa1")
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn the_built_in_hrtf_is_near_its_measurements_at_any_rate() {
    let measured = parse(&kemar()).unwrap();
    for rate in [48_000, 44_100, 192_000] {
        let [level, between, itd] = errors(Hrtf::built_in(), rate, &measured);
        println!("{rate} Hz: {level:.2} dB an ear, {between:.2} dB and {itd:.1} µs between the ears");
        assert!(level < 0.6 && between < 0.8 && itd < 15.0);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn the_built_in_hrtf_is_what_loading_its_sofa_file_gives() {
    let remade = load(&kemar()).unwrap();
    assert!(remade.packed().is_some());
    let nodes = sphere(1000);
    let both = hear(remade.into(), 48_000, &nodes).into_iter().zip(hear(Hrtf::built_in(), 48_000, &nodes));
    let off = rms(both.flat_map(|(a, b)| a.levels.concat().into_iter().zip(b.levels.concat()).map(|(a, b)| a - b)));
    assert!(off < 0.1, "{off} dB apart: remake it as data/README.md says");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn a_set_of_very_many_directions_gives_as_true_an_hrtf() {
    let measured = parse(&kemar()).unwrap();
    let (directions, responses) = (measured.directions.repeat(8), measured.responses.repeat(8));
    let dense = HrirSet { directions, responses, itds: measured.itds.repeat(8), ..measured };
    let [level, between, itd] = errors(Hrtf::fit(dense).unwrap().into(), 48_000, &measured);
    assert!(level < 0.7 && between < 0.9 && itd < 15.0, "{level} dB, {between} dB, {itd} µs");
}

#[test]
fn a_sofa_file_needs_only_its_responses_their_rate_and_their_directions() {
    // The first SOFA file that `fuzz/seeds.py` makes.
    let measured = parse(include_bytes!("bare.sofa")).unwrap();
    assert_eq!((measured.rate, measured.taps, &measured.itds[..]), (48_000.0, 8, &[0.0; 6][..]));
    assert!(measured.directions[0].dot(Vec3::AHEAD) > 0.999 && measured.directions[1].x < -0.999);
}

/// `bytes` with a few of the first `reach` changed, in a way that follows from `seed`.
fn damaged(bytes: &[u8], reach: usize, seed: u64) -> Vec<u8> {
    let (mut bytes, mut state) = (bytes.to_vec(), seed);
    for _ in 0..=seed % 8 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        bytes[(state >> 40) as usize % reach] = [0, 1, 255, (state >> 24) as u8][(state >> 34) as usize % 4];
    }
    bytes
}

/// A version 1 file with 12 directions of 8 taps.
fn small_mhr(sample: impl Fn(usize) -> i16) -> Vec<u8> {
    let header = [b"MinPHR01".as_slice(), &44_100u32.to_le_bytes(), &[8, 5, 1, 3, 4, 3, 1]].concat();
    header.into_iter().chain((0..12 * 8).flat_map(|index| sample(index).to_le_bytes())).chain(0..12).collect()
}

#[test]
fn a_damaged_mhr_file_is_refused_or_is_consistent() {
    let file = small_mhr(|index| (index * index) as i16);
    assert!((0..file.len()).all(|length| check(&file[..length]).is_err()));
    let mut padded = [file, vec![0; 4000]].concat();
    for seed in 0..4000 {
        padded[7] = b'0' + (seed % 4) as u8;
        if let Ok(measured) = parse(&damaged(&padded, 24, seed / 4)) {
            assert_eq!(measured.responses.len(), measured.directions.len() * 2 * measured.taps);
        }
    }
}

#[test]
fn an_hrtf_of_noise_or_of_one_tap_is_finite_and_silence_is_refused() {
    assert_eq!(load(&small_mhr(|_| 0)).unwrap_err().to_string(), "its responses are silent");
    for file in [small_mhr(|index| index.pow(4) as i16), small_mhr(|index| i16::from(index == 40))] {
        let heard = hear(load(&file).unwrap().into(), 44_100, &sphere(50));
        assert!(heard.iter().all(|heard| heard.itd.is_finite() && heard.levels.concat().iter().all(|db| *db < 30.0)));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn a_damaged_sofa_file_is_refused_or_is_consistent() {
    let file = kemar();
    let sets = (0..16).map(|seed| parse(&damaged(&file, 40_000, seed)));
    let whole = sets
        .flatten()
        .inspect(|measured| assert_eq!(measured.responses.len(), 2 * measured.itds.len() * measured.taps));
    assert!(whole.count() < 16);
}
