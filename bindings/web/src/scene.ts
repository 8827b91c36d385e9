// What live and offline audio have in common: a world of sounds, and a clock.

import { Effect, type EffectParameters, type EffectType } from "./effect.js";
import { Group, type GroupOptions } from "./group.js";
import { type Channels, FerralError, Library } from "./library.js";
import { Listener } from "./listener.js";
import { Mesh, type MeshOptions, type MeshShape } from "./mesh.js";
import { load, type Sound, type SoundOrigin, Stream, type StreamOptions, soundOf } from "./sound.js";
import { type PlayOptions, Source } from "./source.js";

export interface SceneOptions {
  /** Whether sound is rendered for headphones. */
  hrtf?: boolean;
  /** Whether there can be meshes. It takes a larger download. */
  geometry?: boolean;
}

export interface Meters {
  /** The share of a core that mixing has taken since the last reading. */
  load: number;
  /** The greatest magnitude in the output since the last reading. */
  peak: number;
  /** The most decibels by which the limiter has turned the output down since the last reading. */
  reduction: number;
  /** The sources that are mixed, and those that are outside a budget. */
  voices: number;
  virtualVoices: number;
}

/** The most sources that can play at once. Nothing is set aside for them. */
const MOST_SOURCES = 1 << 16;

/** @internal */
export function loadLibrary({ geometry }: SceneOptions): Promise<Library> {
  // Bundlers find the files by these very expressions.
  if (geometry) return Library.load(new URL("./ferral-geometry.wasm", import.meta.url));
  return Library.load(new URL("./ferral.wasm", import.meta.url));
}

export abstract class Scene extends EventTarget {
  readonly listener: Listener;
  readonly sampleRate: number;

  private readonly playing = new Map<number, Source>();

  /** @internal The library has its device. `format` is the attributes that only a loopback device takes. */
  constructor(
    /** @internal */
    protected readonly library: Library,
    format: readonly number[],
    { hrtf = false }: SceneOptions,
  ) {
    super();
    const { al } = library;
    const constant = (name: string) => library.constant(name);
    const attributes = [
      ...format,
      constant("ALC_MONO_SOURCES"),
      MOST_SOURCES,
      constant("ALC_HRTF_SOFT"),
      Number(hrtf),
      0,
    ];
    library.context = library.check(al.alcCreateContext(library.device, library.integers(attributes)));
    al.alcMakeContextCurrent(library.context);
    this.listener = new Listener(library);
    this.sampleRate = library.deviceInteger("ALC_FREQUENCY");

    const ofDevice = constant("AL_EVENT_TYPE_DEVICE_STATE_FERRAL");
    const stopped = constant("AL_STOPPED");
    library.onEvent = (kind, object, parameter) => {
      // A source that has been stopped and deleted may have left its name to a new one.
      const source = kind !== ofDevice && parameter === stopped ? this.playing.get(object) : undefined;
      if (source?.state === "ended") source.finish();
      if (kind === ofDevice) queueMicrotask(() => this.dispatchEvent(new Event("statechange")));
    };
    al.alEventCallbackSOFT(al.ferral_event_callback(), 0);
    library.check(
      al.alEventControlSOFT(2, library.integers([constant("AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT"), ofDevice]), 1),
    );
  }

  /** The seconds that have been mixed. Starts, stops and ramps are scheduled on this clock. */
  get currentTime(): number {
    return this.library.deviceInteger("ALC_DEVICE_CLOCK_SOFT") / 1e9;
  }

  /** The seconds by which Ferral's own limiter and HRTF delay the sound. */
  get baseLatency(): number {
    return this.library.deviceInteger("ALC_BASE_LATENCY_FERRAL") / 1e9;
  }

  /** Whether sound is rendered for headphones. It can be changed while everything plays on. */
  get hrtf(): boolean {
    return this.library.deviceInteger("ALC_HRTF_SOFT") !== 0;
  }

  set hrtf(value: boolean) {
    const { library } = this;
    const attributes = [library.constant("ALC_HRTF_SOFT"), Number(value), 0];
    library.check(library.al.alcResetDeviceSOFT(library.device, library.integers(attributes)));
  }

  /** The most sources that are mixed at once: the others keep time unheard. 0, as at first, is no limit. */
  get voiceBudget(): number {
    return this.library.check(this.library.al.alGetInteger(this.library.constant("AL_VOICE_BUDGET_FERRAL")));
  }

  set voiceBudget(voices: number) {
    this.library.check(this.library.al.alVoiceBudgetFERRAL(voices));
  }

  readMeters(): Meters {
    const { library } = this;
    const read = (name: string) => library.check(library.al.alcGetMeterFERRAL(library.device, library.constant(name)));
    return {
      load: read("ALC_MIXER_LOAD_FERRAL"),
      peak: read("ALC_PEAK_LEVEL_FERRAL"),
      reduction: read("ALC_LIMITER_REDUCTION_FERRAL"),
      voices: read("ALC_REAL_VOICES_FERRAL"),
      virtualVoices: read("ALC_VIRTUAL_VOICES_FERRAL"),
    };
  }

  /** Fetches and decodes a sound, as far as that is needed. A file is kept in 16 bits, and an `AudioBuffer` as floats. */
  load(origin: SoundOrigin): Promise<Sound> {
    return load(this.library, origin, this.sampleRate);
  }

  /** A sound from a copy of mono samples, or of one array for each channel. */
  createSound(samples: Float32Array | Int16Array | Channels, sampleRate: number = this.sampleRate): Sound {
    return soundOf(this.library, ArrayBuffer.isView(samples) ? ([samples] as Channels) : samples, sampleRate);
  }

  createStream(options: StreamOptions = {}): Stream {
    return new Stream(this.library, { ...options, sampleRate: options.sampleRate ?? this.sampleRate });
  }

  play(sound: Sound, options: PlayOptions = {}): Source {
    return new Source(this.library, sound, options, this.playing);
  }

  createGroup(options: GroupOptions = {}): Group {
    const group = new Group(this.library, this.library.generate(this.library.al.alGenGroupsFERRAL));
    return group.configure(options, () => group.dispose());
  }

  /** The reverb of a standard room, such as "cave" or "concert hall". Case and spaces do not count. */
  createReverb(preset = "generic"): Effect {
    const effect = new Effect(this.library, "eaxreverb");
    return effect.configure({ preset }, () => effect.dispose());
  }

  /** The reverb of a real room, from a recording of its impulse response. */
  createConvolution(response: Sound): Effect {
    const effect = new Effect(this.library, "convolution", response);
    return effect.configure({ parameters: {} }, () => effect.dispose());
  }

  createEffect(type: EffectType, parameters: EffectParameters = {}): Effect {
    const effect = new Effect(this.library, type);
    return effect.configure({ parameters }, () => effect.dispose());
  }

  /** Walls for sound to go through and round, which also give the room its reverb. */
  createMesh(shape: MeshShape, options: MeshOptions = {}): Mesh {
    const { library } = this;
    if (!library.al.alGenMeshesFERRAL) throw new FerralError("meshes need the option `geometry: true`");
    const mesh = new Mesh(library, library.generate(library.al.alGenMeshesFERRAL));
    return mesh.configure({ shape, ...options }, () => mesh.dispose());
  }

  /** Runs `work`, and has all that it starts and changes heard on one frame. */
  together<Result>(work: () => Result): Result {
    const { library } = this;
    const wasHeld = library.holdsChanges;
    library.holdsChanges = true;
    try {
      return work();
    } finally {
      library.holdsChanges = wasHeld;
      if (!wasHeld) library.al.ferral_send_changes();
    }
  }

  /** Stops everything, and frees all that belongs to it. */
  close(): void {
    const { library } = this;
    if (library.isClosed) return;
    for (const source of this.playing.values()) source.finish();
    library.check(library.al.alcCloseDevice(library.device));
    library.isClosed = true;
    this.dispatchEvent(new Event("statechange"));
  }
}
