// Audio that is rendered into memory.

import { FerralError } from "./library.js";
import { loadLibrary, Scene, type SceneOptions } from "./scene.js";

export interface OfflineOptions extends SceneOptions {
  /** 48,000 if it is left out. */
  sampleRate?: number;
}

/** The frames that are rendered into the library's memory at a time. */
const PIECE_FRAMES = 4096;

/** A world of sounds that is mixed only when it is asked for samples, and as fast as can be. It works in a worker too. */
export class OfflineAudio extends Scene {
  /** Mixes the next frames into `left` and `right`, which are of one length. */
  renderInto(left: Float32Array, right: Float32Array): void {
    if (left.length !== right.length) throw new FerralError("the channels differ in length");
    const { library } = this;
    library.withBytes(8 * Math.min(left.length, PIECE_FRAMES), (pointer) => {
      for (let first = 0; first < left.length; first += PIECE_FRAMES) {
        const frames = Math.min(PIECE_FRAMES, left.length - first);
        library.check(library.al.alcRenderSamplesSOFT(library.device, pointer, frames));
        const interleaved = new Float32Array(library.al.memory.buffer, pointer, 2 * frames);
        for (let frame = 0; frame < frames; frame++) {
          left[first + frame] = interleaved[2 * frame] as number;
          right[first + frame] = interleaved[2 * frame + 1] as number;
        }
      }
    });
  }

  /** Mixes the next seconds. */
  render(seconds: number): AudioBuffer {
    const { sampleRate } = this;
    const buffer = new AudioBuffer({ length: Math.round(seconds * sampleRate), numberOfChannels: 2, sampleRate });
    this.renderInto(buffer.getChannelData(0), buffer.getChannelData(1));
    return buffer;
  }
}

export async function openOffline(options: OfflineOptions = {}): Promise<OfflineAudio> {
  const library = await loadLibrary(options);
  library.device = library.check(library.al.alcLoopbackOpenDeviceSOFT(0));
  const names = [
    "ALC_FORMAT_CHANNELS_SOFT",
    "ALC_STEREO_SOFT",
    "ALC_FORMAT_TYPE_SOFT",
    "ALC_FLOAT_SOFT",
    "ALC_FREQUENCY",
  ];
  const format = [...names.map((name) => library.constant(name)), options.sampleRate ?? 48000];
  return new OfflineAudio(library, format, options);
}
