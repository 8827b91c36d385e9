//! What the npm package needs beside the C API.

use ferral_dsp::pcm::{Channels, Encoding};
use ferral_engine::{BufferId, Storage, Upload, refuse};
use ferral_io::os::page::PageCall;
use ferral_openal::abi::*;
use ferral_openal::api::ContextHandle;

/// Gives a buffer `frames` of interleaved floats or 16-bit samples, or for null makes it a push stream with room for as
/// many. A failure is logged, as that of any call is.
///
/// `alBufferData` also takes Ogg files, and so would bring every decoder into a page whose browser has its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferral_fill_buffer(
    context: usize,
    buffer: u32,
    channel_count: usize,
    rate: u32,
    is_float: bool,
    samples: *const u8,
    frames: usize,
) {
    use Channels::*;
    let _call = PageCall::enter();
    let context = ContextHandle(context);
    let encoding = if is_float { Encoding::F32 } else { Encoding::I16 };
    let bytes = frames.saturating_mul(channel_count).saturating_mul(encoding.bits() as usize / 8);
    let storage = if samples.is_null() {
        Storage::Pushed(frames)
    } else {
        // SAFETY: the script passes so many frames.
        Storage::Copy { bytes, data: Some(unsafe { std::slice::from_raw_parts(samples, bytes) }) }
    };
    let layouts = [Mono, Stereo, Quad, Surround51, Surround61, Surround71];
    let outcome = match layouts.into_iter().find(|layout| layout.count() == channel_count) {
        Some(channels) => {
            let upload = Upload { channels, encoding, rate, storage };
            context.lock().fill_buffer(context.id(), BufferId(buffer), upload)
        }
        None => refuse!(Unsupported, "a sound has 1, 2, 4, 6, 7 or 8 channels, not {channel_count}"),
    };
    if let Err(error) = outcome {
        log::warn!("{error}");
    }
}

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn ferral_package_event(kind: ALenum, object: ALuint, parameter: ALuint);
}

/// The address of a callback for `alEventCallbackSOFT`, which hands each event to the script.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_event_callback() -> ALEVENTPROCSOFT {
    extern "C" fn pass_on(
        kind: ALenum,
        object: ALuint,
        parameter: ALuint,
        _: ALsizei,
        _: *const ALchar,
        _: *mut ALvoid,
    ) {
        ferral_package_event(kind, object, parameter);
    }
    Some(pass_on)
}
