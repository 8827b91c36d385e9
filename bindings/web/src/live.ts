// Audio that plays in real time.

import { FerralError, type Library } from "./library.js";
import type { Port } from "./port.js";
import { loadLibrary, Scene, type SceneOptions } from "./scene.js";
import { Microphone } from "./sound.js";

export interface OpenOptions extends SceneOptions {
  /** The page's own context. `output` is then left for the page to connect. */
  context?: AudioContext;
}

/** A world of sounds that plays in real time. It fires `statechange` when `state` changes. */
export class LiveAudio extends Scene {
  private isPaused = false;

  /** @internal */
  constructor(
    library: Library,
    options: OpenOptions,
    readonly context: AudioContext,
    /** The mix, in stereo. */
    readonly output: AudioNode,
  ) {
    super(library, [], options);
  }

  /**
   * "suspended" before the user's first gesture, while the browser interrupts it, and while it is `paused`. The clock
   * then stands still, and what is played waits.
   */
  get state(): "running" | "suspended" | "closed" {
    const { library } = this;
    if (library.isClosed) return "closed";
    const state = library.deviceInteger("ALC_DEVICE_STATE_FERRAL");
    if (state === library.constant("ALC_RUNNING_FERRAL")) return "running";
    return state === library.constant("ALC_SUSPENDED_FERRAL") ? "suspended" : "closed";
  }

  /** Stops the clock, and with it everything that plays. No gesture ends this. */
  get paused(): boolean {
    return this.isPaused;
  }

  set paused(value: boolean) {
    const { al, device } = this.library;
    this.library.check(value ? al.alcDevicePauseSOFT(device) : al.alcDeviceResumeSOFT(device));
    this.isPaused = value;
  }

  /** The seconds from `output` to the speakers, as the browser tells them. */
  get outputLatency(): number {
    return this.library.deviceInteger("ALC_OUTPUT_LATENCY_FERRAL") / 1e9;
  }

  /** Asks the user for the microphone, and gives it as a sound to play. */
  openMicrophone(): Promise<Microphone> {
    return Microphone.open(this.library, this.context);
  }
}

/** Opens the page's output. It needs no gesture: sounds can be loaded and played at once, and wait for one. */
export async function open(options: OpenOptions = {}): Promise<LiveAudio> {
  const library = await loadLibrary(options);
  library.driver.sharedContext = options.context;
  library.device = library.check(library.al.alcOpenDevice(0));
  const port = library.driver.newestPort as Port;
  await port.settled;
  if (port.failure !== undefined || !port.context || !port.node) {
    library.al.alcCloseDevice(library.device);
    throw new FerralError(port.failure);
  }
  return new LiveAudio(library, options, port.context, port.node);
}
