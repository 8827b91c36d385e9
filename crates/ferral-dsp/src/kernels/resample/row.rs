//! One phase of a polyphase filter. The build script shares this file.

/// The phases of a filter that is not interpolated, as a power of two.
pub const PHASE_BITS: u32 = 10;
/// What stands for 1 in a 16-bit tap.
pub const UNITY: f64 = 16384.0;

/// The taps scaled to pass 0 Hz unchanged, each as a float and in 16 bits. Rounding errors are carried to the next
/// tap, which keeps them out of the bass.
pub fn quantised(taps: &[f64]) -> impl Iterator<Item = (f32, i16)> {
    let (total, mut owed) = (taps.iter().sum::<f64>(), 0.0);
    taps.iter().map(move |tap| {
        owed += tap / total * UNITY;
        let rounded = owed.round();
        owed -= rounded;
        ((tap / total) as f32, rounded as i16)
    })
}
