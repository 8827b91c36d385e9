// Sounds: samples that are all there, streams that the page pushes into, and the microphone.

import { type Channels, download, FerralError, type Library, Owned } from "./library.js";
import { describe, Port } from "./port.js";

/** A URL, the bytes of a file in any format that the browser decodes, or samples that are decoded already. */
export type SoundOrigin = string | URL | Blob | ArrayBuffer | AudioBuffer;

/** Frees the samples of a sound that nothing refers to any more. Whatever plays a sound refers to it. */
const unreferenced = new FinalizationRegistry<[Library, number]>(([library, id]) => {
  library.succeeded(library.al.alDeleteBuffers(1, library.integers([id])));
});

/** Any number of sources can play a sound at once. A mono one is heard from its source's position. */
export class Sound extends Owned {
  /** @internal */
  constructor(
    library: Library,
    readonly channels: number,
    readonly sampleRate: number,
    /** In seconds. A stream's is infinite. */
    readonly duration: number,
    fill: (id: number) => void,
  ) {
    if (!(sampleRate >= 1 && sampleRate < 2 ** 31)) throw new FerralError(`${sampleRate} is not a sample rate`);
    super(library, library.generate(library.al.alGenBuffers));
    unreferenced.register(this, [library, this.id], this);
    fill(this.id);
  }

  /** Frees its samples now, which otherwise waits for the garbage collector. Nothing may be playing it. */
  dispose(): void {
    this.remove(this.library.al.alDeleteBuffers);
    unreferenced.unregister(this);
  }
}

/** @internal */
export function soundOf(library: Library, channels: Channels, rate: number): Sound {
  const isFloat = !(channels[0] instanceof Int16Array);
  return new Sound(library, channels.length, rate, (channels[0]?.length ?? 0) / rate, (id) =>
    library.withFrames(channels, (samples, frames) =>
      library.al.ferral_fill_buffer(library.context, id, channels.length, rate, isFloat, samples, frames),
    ),
  );
}

/** The same samples in 16 bits, unless one is beyond full scale and would be clipped. */
function in16Bits(channels: readonly Float32Array[]): Channels {
  const rounded: Int16Array[] = [];
  for (const floats of channels) {
    const integers = new Int16Array(floats.length);
    for (let frame = 0; frame < floats.length; frame++) {
      const sample = floats[frame] as number;
      if (Math.abs(sample) > 1) return channels;
      integers[frame] = Math.min(Math.round(32768 * sample), 32767);
    }
    rounded.push(integers);
  }
  return rounded;
}

/** @internal `rate` is the one to which a file is decoded. */
export async function load(library: Library, origin: SoundOrigin, rate: number): Promise<Sound> {
  const decoded = origin instanceof AudioBuffer ? origin : await decode(origin, rate);
  const channels = Array.from({ length: decoded.numberOfChannels }, (_, index) => decoded.getChannelData(index));
  return soundOf(library, decoded === origin ? channels : in16Bits(channels), decoded.sampleRate);
}

async function decode(origin: Exclude<SoundOrigin, AudioBuffer>, rate: number): Promise<AudioBuffer> {
  let bytes: ArrayBuffer;
  let name: string;
  if (origin instanceof Blob) {
    bytes = await origin.arrayBuffer();
    name = origin instanceof File ? origin.name : "the blob";
  } else if (origin instanceof ArrayBuffer) {
    // Decoding empties the buffer that it is given.
    bytes = origin.slice(0);
    name = "the bytes";
  } else {
    bytes = await download(origin);
    name = String(origin);
  }
  try {
    return await new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes);
  } catch (cause) {
    throw new FerralError(`cannot decode ${name}: ${describe(cause)}`, { cause });
  }
}

export interface StreamOptions {
  /** 1 if it is left out. */
  channels?: number;
  /** That of the output, if it is left out. */
  sampleRate?: number;
  /** The most seconds that it holds: 1, if it is left out. */
  capacity?: number;
}

/** A sound that the page makes while it plays. One source at a time can play it. */
export class Stream extends Sound {
  /** @internal */
  constructor(library: Library, { channels = 1, sampleRate = 0, capacity = 1 }: StreamOptions) {
    const frames = Math.min(Math.max(Math.ceil(capacity * sampleRate), 0), 2 ** 31);
    super(library, channels, sampleRate, Number.POSITIVE_INFINITY, (id) =>
      library.check(library.al.ferral_fill_buffer(library.context, id, channels, sampleRate, true, 0, frames)),
    );
  }

  /** Adds one array of samples for each channel, and returns how many frames there was room for. */
  push(...channels: Float32Array[]): number {
    if (channels.length !== this.channels) {
      throw new FerralError(`the stream has ${this.channels} channels, not ${channels.length}`);
    }
    if (channels[0] instanceof Int16Array) throw new FerralError("a stream takes floats");
    return this.library.withFrames(channels, (samples, frames) =>
      this.library.al.alPushFramesFERRAL(this.id, samples, frames),
    );
  }

  /** Drops all that it holds. */
  clear(): void {
    this.library.check(this.library.al.alClearPushStreamFERRAL(this.id));
  }

  /** Marks the end of a phrase, which then plays out whole and is no underrun. */
  end(): void {
    this.library.check(this.library.al.alEndPushStreamFERRAL(this.id));
  }

  private reading(name: string): number {
    return Number(this.library.check(this.library.al.alGetPushStreamFERRAL(this.id, this.library.constant(name))));
  }

  /** The frames that have been pushed and not played. */
  get buffered(): number {
    return this.reading("AL_PUSH_BUFFERED_FERRAL");
  }

  /** The frames that a push would take now. */
  get room(): number {
    return this.reading("AL_PUSH_ROOM_FERRAL");
  }

  /** How often it has run dry. */
  get underruns(): number {
    return this.reading("AL_PUSH_UNDERRUNS_FERRAL");
  }

  /** The frame that is being heard, counted from the first that was pushed. */
  get heard(): number {
    return this.reading("AL_PUSH_HEARD_FERRAL");
  }

  /** The frames that it keeps in hand, by playing a little faster or slower. For samples from a network. 0 is off. */
  get target(): number {
    return this.reading("AL_PUSH_TARGET_FERRAL");
  }

  set target(frames: number) {
    this.library.check(this.library.al.alPushStreamTargetFERRAL(this.id, frames));
  }
}

/** What a microphone keeps in hand, for the unevenness of the page that its samples pass through. */
const MICROPHONE_SECONDS = 0.06;

/** A mono stream that the user's microphone fills, until it is disposed of. */
export class Microphone extends Stream {
  private port: Port | undefined;

  /** @internal */
  static async open(library: Library, context: AudioContext): Promise<Microphone> {
    const microphone = new Microphone(library, { sampleRate: context.sampleRate });
    microphone.target = MICROPHONE_SECONDS * context.sampleRate;
    const { driver } = library;
    const owner = {
      workletUrl: () => driver.workletUrl(),
      mixerModule: () => driver.mixerModule(),
      onNews: () => microphone.takeRecording(),
    };
    const port = new Port(owner, true, context);
    microphone.port = port;
    await port.settled;
    if (port.failure === undefined) return microphone;
    microphone.dispose();
    throw new FerralError(port.failure);
  }

  private takeRecording(): void {
    if (this.library.isClosed) this.port?.close();
    for (const block of this.port?.received.splice(0) ?? []) {
      const stereo = new Float32Array(block);
      const mono = new Float32Array(stereo.length / 2);
      for (let frame = 0; frame < mono.length; frame++) {
        mono[frame] = ((stereo[2 * frame] ?? 0) + (stereo[2 * frame + 1] ?? 0)) / 2;
      }
      if (this.library.isClosed) return;
      // While nothing plays it, it holds only the latest sound.
      if (this.buffered > 4 * this.target + mono.length) this.clear();
      this.push(mono);
    }
  }

  /** Lets the microphone go, and frees the stream. Nothing may be playing it. */
  override dispose(): void {
    this.port?.close();
    this.port = undefined;
    super.dispose();
  }
}
