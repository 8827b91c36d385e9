//! Draws the arguments of calls: mostly those that a game would pass, sometimes the worst that C allows.

use super::Program;
use super::api::*;
use super::objects::{LAST_NAME, Object, properties};
use bytemuck::Pod;
use ferral_openal::api::properties::forms::Number;
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut, without_provenance_mut};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most frames that a call renders, pushes or reads.
const MOST_FRAMES: usize = 2048;
/// That of the widest format, fourteenth-order B-format, with room for doubles.
const WIDEST_FRAME: usize = 225 * 8;
/// The most bytes of an upload.
const MOST_BYTES: usize = 1 << 16;
/// Where the bytes of `SAMPLES` stop being a tone.
const TONE_BYTES: usize = 2 * MOST_BYTES;

/// A loud tone in floats, which is noise in any other format, and then bytes of any kind.
static SAMPLES: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let tone: Vec<f32> = (0..TONE_BYTES / 4).map(|frame| (frame as f32 / 7.0).sin()).collect();
    let any = (0..(MOST_FRAMES * WIDEST_FRAME / 8) as u64).map(|word| word.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bytemuck::pod_collect_to_vec::<_, u64>(&tone).into_iter().chain(any).collect()
});

/// What static buffers play. It outlives every program, and the library may write to it.
static LENT: [AtomicU64; MOST_BYTES / 8] = [const { AtomicU64::new(0) }; _];

static CONSTANTS: LazyLock<Vec<ALenum>> =
    LazyLock::new(|| ferral_openal::abi::names().map(|(_, value)| value).collect());

pub fn renew_lent_memory() {
    LENT.iter().zip(&*SAMPLES).for_each(|(word, sample)| word.store(*sample, Relaxed));
}

/// A 16-bit WAV file.
fn wav(channels: u16, rate: u32, bytes: usize) -> Vec<u8> {
    let form = [1, channels, rate as u16, (rate >> 16) as u16, 0, 0, 2 * channels, 16].map(u16::to_le_bytes);
    let samples = &bytemuck::cast_slice(&SAMPLES)[..bytes];
    [b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0", form.as_flattened(), b"data", &(bytes as u32).to_le_bytes(), samples].concat()
}

/// `user` chooses between a full answer, a short one, and two that make no sense.
unsafe extern "C" fn give_samples(user: *mut ALvoid, out: *mut ALvoid, bytes: ALsizei) -> ALsizei {
    // SAFETY: the library has room for `bytes`.
    for part in unsafe { std::slice::from_raw_parts_mut(out.cast::<u8>(), bytes as usize) }.chunks_mut(MOST_BYTES) {
        part.copy_from_slice(&bytemuck::cast_slice(&SAMPLES)[..part.len()]);
    }
    [bytes, bytes / 2, bytes.saturating_add(1), -1][user.addr() % 4]
}

/// This callback and the next call the library, as Ferral allows.
unsafe extern "C" fn hear_event(_: ALenum, object: ALuint, _: ALuint, _: ALsizei, _: *const ALchar, _: *mut ALvoid) {
    // SAFETY: it takes no pointer.
    unsafe { alIsSource(object) };
}

unsafe extern "C" fn hear_message(_: i32, _: i32, id: ALuint, _: i32, size: i32, text: *const ALchar, _: *mut ALvoid) {
    // SAFETY: the library passes a terminated string.
    unsafe {
        assert!(CStr::from_ptr(text).count_bytes() <= size as usize);
        alIsBuffer(id);
    }
}

impl Program<'_> {
    fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        let high = if limit > 256 { usize::from(self.byte()) << 8 } else { 0 };
        (high | usize::from(self.byte())) % limit
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn flag(&mut self) -> ALboolean {
        self.pick(&[0, 1, 1, 1, 2])
    }

    /// One of `usual`, or now and then any constant.
    pub fn among(&mut self, usual: &[ALenum]) -> ALenum {
        if self.one_in(16) { self.constant() } else { self.pick(usual) }
    }

    pub fn constant(&mut self) -> ALenum {
        self.pick(&CONSTANTS)
    }

    /// A constant whose name has `part` in it.
    pub fn named(&mut self, part: &str) -> ALenum {
        self.among(&Vec::from_iter(ferral_openal::abi::names().filter(|name| name.0.contains(part)).map(|name| name.1)))
    }

    pub fn property(&mut self, object: Object) -> ALenum {
        self.among(properties(object))
    }

    pub fn name(&mut self) -> ALuint {
        if self.one_in(16) { self.pick(&[0, 0, 0, 40, u32::MAX]) } else { 1 + self.below(LAST_NAME as usize) as u32 }
    }

    pub fn number<T: Number>(&mut self) -> T {
        const EXTREMES: [f64; 12] =
            [f64::NAN, f64::INFINITY, -1e300, 3.4e38, -3.4e38, 1e19, 2147483647.0, -1e9, 1e4, 1e-6, 1.2e-38, 1e-44];
        T::from_f64(match self.below(8) {
            0..=2 => self.pick(&[0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 3.0, 4.0, 6.0, 9.0, 10.0, 14.0]),
            3 => f64::from(self.byte()) / 255.0,
            4 => f64::from(self.byte() as i8) / 8.0,
            5 => f64::from(self.byte()).powi(2) / 16.0,
            6 if self.one_in(2) => self.named("_DISTANCE").into(),
            _ => self.pick(&EXTREMES),
        })
    }

    /// As many as any property has.
    pub fn numbers<T: Number + Pod>(&mut self) -> *const T {
        let numbers: [T; 3] = std::array::from_fn(|_| self.number());
        let turn = self.below(3);
        self.list(&[0, 1, 2, turn, 2, 0].map(|index| numbers[index]))
    }

    /// Enough for any count of vertices or boxes. They lie on a coarse grid, so that faces meet and overlap, and one may
    /// be any number at all.
    pub fn coordinates(&mut self) -> *const ALfloat {
        let mut few = Vec::from_iter((0..36).map(|index| self.below(8) as f32 - if index % 6 < 3 { 7.0 } else { 0.0 }));
        if self.one_in(4) {
            few[self.below(6)] = self.number();
        }
        self.list(&few.repeat(50))
    }

    /// Enough for any count of triangles, or none.
    pub fn indices(&mut self) -> *const ALuint {
        let vertices = self.count.max(1) + usize::from(self.one_in(8));
        let few = Vec::from_iter((0..9).map(|_| self.below(vertices) as ALuint));
        if self.one_in(3) { null() } else { self.list(&few.repeat(100)) }
    }

    /// Mostly an affine one. Its first three numbers also serve as a material.
    pub fn matrix(&mut self) -> *const ALfloat {
        let mut columns: [f32; 16] = std::array::from_fn(|index| f32::from(index % 5 == 0));
        for _ in 0..self.below(5) {
            columns[self.below(15)] = self.number();
        }
        self.list(&columns)
    }

    /// A copy that lasts for the step, or now and then null.
    pub fn list<T: Pod>(&mut self, items: &[T]) -> *const T {
        let mut words = bytemuck::pod_collect_to_vec(items);
        let start = words.as_mut_ptr();
        self.memory.push(words);
        if self.one_in(64) { null() } else { start.cast() }
    }

    pub fn room_for<T>(&mut self, bytes: usize) -> *mut T {
        self.list(&vec![0u64; bytes.div_ceil(8)]).cast_mut().cast()
    }

    /// Room for what any call but a render writes.
    pub fn out<T>(&mut self) -> *mut T {
        self.room_for(4096)
    }

    pub fn count(&mut self) -> ALsizei {
        let count = self.pick(&[1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 0, -1, 20, 300]);
        self.count = count.max(0) as usize;
        count
    }

    /// A count of objects to make, which may be past every limit.
    pub fn demand(&mut self) -> ALsizei {
        if self.one_in(16) { ALsizei::MAX } else { self.count() }
    }

    /// As many of what `draw` gives as the latest count.
    pub fn several<T: Pod>(&mut self, draw: impl Fn(&mut Self) -> T) -> *const T {
        let few = Vec::from_iter((0..self.count.min(4)).map(|_| draw(self)));
        self.list(&Vec::from_iter(few.into_iter().cycle().take(self.count)))
    }

    pub fn names(&mut self) -> *const ALuint {
        self.several(Self::name)
    }

    /// A terminated string, with more bytes behind it than any count.
    pub fn text(&mut self) -> *const ALchar {
        let long = [0xFF; 1100];
        let text = self.pick(&[&b""[..], b"", b"Ferral", b"AL_GAIN", b"alc_ext_efx", b"alSourcef", b"%s\n", &long]);
        self.list(&[text, &[0; 301]].concat()).cast()
    }

    pub fn device(&mut self) -> *mut ALCdevice {
        let [first, second] = self.devices;
        self.pick(&[first, first, first, first, second, second, null_mut(), without_provenance_mut(8)])
    }

    pub fn context(&mut self) -> *mut ALCcontext {
        let [first, second, third] = self.contexts;
        self.pick(&[first, first, first, second, second, third, null_mut(), without_provenance_mut(8)])
    }

    /// Around the clock of a device that has rendered a little.
    pub fn time(&mut self) -> i64 {
        if self.one_in(8) { self.number() } else { self.below(1000) as i64 * 500_000 }
    }

    pub fn frames(&mut self) -> ALsizei {
        if self.one_in(2) { self.below(MOST_FRAMES) as ALsizei } else { self.pick(&[-1, 0, 1, 7, 480, 512, 513]) }
    }

    pub fn rate(&mut self) -> ALsizei {
        self.pick(&[48000, 48000, 48000, 44100, 44100, 22050, 11025, 8000, 96000, 192_000, 1, 0, ALsizei::MAX])
    }

    pub fn format(&mut self) -> ALenum {
        let usual = [AL_FORMAT_MONO16, AL_FORMAT_MONO_FLOAT32, AL_FORMAT_STEREO16];
        if self.one_in(2) { self.pick(&usual) } else { self.named("AL_FORMAT_") }
    }

    /// Most often whole blocks of several formats.
    pub fn size(&mut self) -> ALsizei {
        let unit = self.pick(&[1, 4, 32, 36 * 2, 38 * 2, 672, 672, 4032]);
        if self.one_in(32) { -1 } else { (unit * self.below(97) % (MOST_BYTES / unit * unit)) as ALsizei }
    }

    /// Enough for any size, and for any frames of any format.
    pub fn samples(&mut self) -> *const ALvoid {
        let start = self.pick(&[0, 0, 0, 1, TONE_BYTES]);
        if self.one_in(32) { null() } else { SAMPLES.as_ptr().wrapping_byte_add(start).cast() }
    }

    pub fn lent(&mut self) -> *mut ALvoid {
        if self.one_in(32) { null_mut() } else { LENT.as_ptr().cast_mut().cast() }
    }

    pub fn planes(&mut self) -> *const *const ALvoid {
        let plane = self.samples().expose_provenance();
        self.list(&[plane; 225]).cast()
    }

    /// A WAV file, whose size is then the latest count.
    pub fn file(&mut self) -> *const ALvoid {
        let file = wav(self.pick(&[1, 1, 2, 2, 6, 0]), self.rate() as u32, self.size().max(0) as usize);
        self.count = file.len();
        self.list(&file).cast()
    }

    pub fn path(&mut self) -> *const ALchar {
        static FILE: LazyLock<CString> = LazyLock::new(|| {
            let path = std::env::current_exe().unwrap().with_extension("wav");
            std::fs::write(&path, wav(2, 44100, MOST_BYTES)).unwrap();
            CString::new(path.to_str().unwrap()).unwrap()
        });
        self.pick(&[FILE.as_ptr(), FILE.as_ptr(), c".".as_ptr(), c"".as_ptr(), null()])
    }

    pub fn user(&mut self) -> *mut ALvoid {
        without_provenance_mut(self.pick(&[0, 0, 0, 1, 2, 3]))
    }

    pub fn sample_callback(&mut self) -> ALBUFFERCALLBACKTYPESOFT {
        (!self.one_in(8)).then_some(give_samples)
    }

    pub fn event_callback(&mut self) -> ALEVENTPROCSOFT {
        (!self.one_in(4)).then_some(hear_event)
    }

    pub fn debug_callback(&mut self) -> ALDEBUGPROCEXT {
        (!self.one_in(4)).then_some(hear_message)
    }

    /// A whole format, and up to three wishes.
    pub fn attributes(&mut self) -> *const ALCint {
        let stereo = self.one_in(2).then_some(ALC_STEREO_SOFT);
        let layouts =
            [ALC_MONO_SOFT, ALC_QUAD_SOFT, ALC_5POINT1_SOFT, ALC_6POINT1_SOFT, ALC_7POINT1_SOFT, ALC_BFORMAT3D_SOFT];
        let float = self.one_in(2).then_some(ALC_FLOAT_SOFT);
        let mut list = vec![
            [ALC_FREQUENCY, self.rate()],
            [ALC_FORMAT_CHANNELS_SOFT, stereo.unwrap_or_else(|| self.among(&layouts))],
            [ALC_FORMAT_TYPE_SOFT, float.unwrap_or_else(|| ALC_BYTE_SOFT + self.below(7) as ALenum)],
            [ALC_AMBISONIC_LAYOUT_SOFT, self.pick(&[ALC_FUMA_SOFT, ALC_ACN_SOFT])],
            [ALC_AMBISONIC_SCALING_SOFT, self.below(3) as ALenum],
            [ALC_AMBISONIC_ORDER_SOFT, self.pick(&[1, 2, 3, 4, 5])],
        ];
        for _ in 0..self.below(4) {
            list.push(match self.below(4) {
                0 => [ALC_HRTF_SOFT, ALC_TRUE],
                1 => [ALC_OUTPUT_MODE_SOFT, self.named("ALC_STEREO_")],
                2 => [ALC_MAX_AUXILIARY_SENDS, self.number()],
                _ => {
                    let keys = [ALC_OUTPUT_LIMITER_SOFT, ALC_CONTEXT_FLAGS_EXT, ALC_MONO_SOURCES, ALC_HRTF_ID_SOFT];
                    [self.among(&keys), self.number()]
                }
            });
        }
        list.push([0; 2]);
        self.list(&list).cast()
    }

    /// Room for `frames` of the widest output.
    pub fn output(&mut self, frames: ALsizei) -> *mut ALvoid {
        self.room_for(frames.max(0) as usize * 25 * 4)
    }
}
