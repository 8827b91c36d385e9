//! Heads against the measurements that they are made from.

use super::spectrum::Transform;
use super::*;
use crate::spatial::{Gains, Vec3};
use realfft::num_complex::Complex32;

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";
const SIZE: usize = 4096;

/// The third-octave levels from 200 Hz to 12.5 kHz at each ear, in dB, and the left ear's lag in microseconds.
struct Heard {
    levels: [Vec<f32>; 2],
    lag: f32,
}

impl Heard {
    fn new(transform: &Transform, ears: [&[f32]; 2], rate: f32, more_lag: f32) -> Self {
        let (spectra, bin_hz) = (ears.map(|ear| transform.spectrum(ear)), rate / SIZE as f32);
        let edge = |sixths: i32| (1000.0 * (sixths as f32 / 6.0).exp2() / bin_hz).ceil() as usize;
        let level =
            |bins: &[Complex32]| 10.0 * (bins.iter().map(Complex32::norm_sqr).sum::<f32>() / bins.len() as f32).log10();
        let levels =
            spectra.each_ref().map(|bins| (-7..12).map(|n| level(&bins[edge(2 * n - 1)..edge(2 * n + 1)])).collect());
        Self { levels, lag: 1e6 * (spectrum::lag(&spectra[0], &spectra[1], bin_hz) + more_lag / rate) }
    }
}

/// Hears each direction through a head, as the mixer would.
fn hear(head: Arc<Head>, rate: u32, directions: &[Vec3]) -> Vec<Heard> {
    let (headphones, transform) = (Headphones::new(head, rate, 0), Transform::new(SIZE));
    let convolutions = headphones.convolutions();
    let hear = |direction: &Vec3| {
        let (mut gains, mut ears) = (Gains::SILENT, [[0.0; 512]; 2]);
        headphones.pan(*direction, 1.0, CENTRED, 1.0, &mut gains);
        for Convolution { bus, taps } in &convolutions {
            for (ear, taps) in ears.iter_mut().zip(taps) {
                ear.iter_mut().zip(taps).for_each(|(sum, tap)| *sum += gains.of(*bus) * tap);
            }
        }
        Heard::new(&transform, [&ears[0], &ears[1]], rate as f32, gains.delays[0] - gains.delays[1])
    };
    directions.iter().map(hear).collect()
}

fn rms(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    f32::sqrt(sum / count)
}

/// The rms errors of level, less what all directions share, of the level between the ears, and of lag.
fn errors(head: Arc<Head>, rate: u32, survey: &Survey) -> [f32; 3] {
    let transform = Transform::new(SIZE);
    let pairs = survey.responses.chunks(2 * survey.taps).map(|pair| pair.split_at(survey.taps)).zip(&survey.lags);
    let measured = pairs.map(|(ears, lag)| Heard::new(&transform, ears.into(), survey.rate, *lag));
    let both: Vec<_> = hear(head, rate, &survey.directions).into_iter().zip(measured).collect();
    let off = |ear: usize, band: usize| both.iter().map(move |(a, b)| a.levels[ear][band] - b.levels[ear][band]);
    let bands = 0..both[0].0.levels[0].len();
    let own = |band| {
        let shared = off(1, band).sum::<f32>() / both.len() as f32;
        off(1, band).map(move |error| error - shared)
    };
    let between = |band| off(1, band).zip(off(0, band)).map(|(right, left)| right - left);
    [rms(bands.clone().flat_map(own)), rms(bands.flat_map(between)), rms(both.iter().map(|(a, b)| a.lag - b.lag))]
}

fn kemar() -> Vec<u8> {
    std::fs::read(KEMAR).expect("this test needs Debian's libmysofa1")
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn the_built_in_head_is_near_its_measurements_at_any_rate() {
    let survey = sofa::parse(&kemar()).unwrap();
    for rate in [48_000, 44_100, 192_000] {
        let [level, between, lag] = errors(Head::built_in(), rate, &survey);
        println!("{rate} Hz: {level:.2} dB an ear, {between:.2} dB and {lag:.1} µs between the ears");
        assert!(level < 0.6 && between < 0.8 && lag < 15.0);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Debian's libmysofa1")]
fn the_built_in_head_is_what_loading_its_sofa_file_gives() {
    let remade = packed::unpack(&Head::parse(&kemar()).unwrap().packed().unwrap());
    let nodes = grid::table(grid::direction);
    let both = hear(remade.into(), 48_000, &nodes[..]).into_iter().zip(hear(Head::built_in(), 48_000, &nodes[..]));
    let off = rms(both.flat_map(|(a, b)| a.levels.concat().into_iter().zip(b.levels.concat()).map(|(a, b)| a - b)));
    assert!(off < 0.1, "{off} dB apart: remake it as data/README.md says");
}
