// One instance of the library, and the way to call it: arguments go through its memory, and refusals become exceptions.

import { Driver } from "./driver.js";
import type { Exports, Pointer } from "./exports.js";
import { describe } from "./port.js";

/** What Ferral throws. Its message names the cause. */
export class FerralError extends Error {
  override readonly name = "FerralError";
}

/** The most numbers that one call passes or gets back. */
const SCRATCH_NUMBERS = 96;

export async function download(url: string | URL): Promise<ArrayBuffer> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status} ${response.statusText}`.trim());
    return await response.arrayBuffer();
  } catch (cause) {
    throw new FerralError(`cannot fetch ${url}: ${describe(cause)}`, { cause });
  }
}

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Each module is fetched once for the page, unless that fails. */
function compile(url: URL): Promise<WebAssembly.Module> {
  const known = modules.get(url.href);
  if (known) return known;
  const compiling = download(url).then((bytes) =>
    WebAssembly.compile(bytes).catch((cause) => {
      throw new FerralError(`cannot run ${url}, which needs WebAssembly SIMD: ${describe(cause)}`, { cause });
    }),
  );
  modules.set(url.href, compiling);
  compiling.catch(() => modules.delete(url.href));
  return compiling;
}

/** A time of the device's clock, from seconds. */
export function nanoseconds(seconds: number): bigint {
  if (!(Math.abs(seconds) < 9e9)) throw new FerralError(`${seconds} is not a time in seconds`);
  return BigInt(Math.round(seconds * 1e9));
}

export class Library {
  readonly driver: Driver;
  /** Set by `load`. */
  al!: Exports;
  device: Pointer = 0;
  context: Pointer = 0;
  isClosed = false;
  /** While this is set, a source that starts waits for the end of the batch to be sent. */
  holdsChanges = false;
  onEvent: (kind: number, object: number, parameter: number) => void = () => {};

  private scratch: Pointer = 0;
  private view = new DataView(new ArrayBuffer(0));
  private scratchFloats = new Float32Array(0);
  private readonly constants = new Map<string, number>();
  /** What the library has logged since the last check: the cause of a refusal. */
  private refusal: string | undefined;
  private filterName = 0;

  private constructor(module: WebAssembly.Module) {
    this.driver = new Driver({
      heap: () => new Uint8Array(this.al.memory.buffer),
      takeTurn: () => this.al.ferral_take_turn(),
      mixerModule: async () => module,
      workletUrl: () => new URL("./worklet.js", import.meta.url),
    });
  }

  static async load(url: URL): Promise<Library> {
    const module = await compile(url);
    const library = new Library(module);
    const instance = await WebAssembly.instantiate(module, { env: library.imports() }).catch((cause) => {
      throw new FerralError(`cannot start: ${describe(cause)}`, { cause });
    });
    library.al = instance.exports as unknown as Exports;
    library.al.ferral_start(0);
    library.scratch = library.al.ferral_allocate(4 * SCRATCH_NUMBERS);
    return library;
  }

  private imports(): WebAssembly.ModuleImports {
    const driver = this.driver;
    return {
      ferral_page_now: () => performance.now(),
      ferral_page_hurry: () => this.holdsChanges || this.al.ferral_send_changes(),
      ferral_page_log: (isError: number, text: Pointer, length: number) => {
        if (isError) console.error(`Ferral: ${driver.text(text, length)}`);
        else this.refusal ??= driver.text(text, length);
      },
      ferral_page_wake: driver.wake.bind(driver),
      ferral_page_open: driver.open.bind(driver),
      ferral_page_close: driver.close.bind(driver),
      ferral_page_state: driver.state.bind(driver),
      ferral_page_rate: driver.rate.bind(driver),
      ferral_page_latency: driver.latency.bind(driver),
      ferral_page_failure: driver.failure.bind(driver),
      ferral_page_send: driver.send.bind(driver),
      ferral_page_waiting: driver.waiting.bind(driver),
      ferral_page_receive: driver.receive.bind(driver),
      ferral_package_event: (kind: number, object: number, parameter: number) => this.onEvent(kind, object, parameter),
    };
  }

  /** Passes on the result of a call, or throws if the call was refused. */
  check<Result>(result: Result): Result {
    const refusal = this.refusal;
    if (refusal === undefined) return result;
    this.refusal = undefined;
    // The name of the C function means nothing to the caller.
    throw new FerralError(this.isClosed ? "the audio has been closed" : refusal.replace(/^alc?[A-Z]\w+: /, ""));
  }

  /** Whether the last call was accepted. */
  succeeded(_result: unknown): boolean {
    const refusal = this.refusal;
    this.refusal = undefined;
    return refusal === undefined;
  }

  /** The value of one of OpenAL's constants, or 0. */
  constant(name: string): number {
    let value = this.constants.get(name);
    if (value === undefined) {
      value = this.withText(name, this.al.alGetEnumValue);
      this.constants.set(name, value);
    }
    return value;
  }

  private get memory(): DataView {
    // The buffer is emptied and replaced when the memory grows.
    if (this.view.buffer.byteLength === 0) this.view = new DataView(this.al.memory.buffer);
    return this.view;
  }

  /** The address of these numbers, until the next call of this kind. */
  floats(values: ArrayLike<number>, count = values.length): Pointer {
    if (values.length !== count || count > SCRATCH_NUMBERS) {
      throw new FerralError(`${count} numbers are needed, not ${values.length}`);
    }
    // A view is emptied when the memory grows.
    if (this.scratchFloats.length === 0) {
      this.scratchFloats = new Float32Array(this.al.memory.buffer, this.scratch, SCRATCH_NUMBERS);
    }
    for (let index = 0; index < count; index++) this.scratchFloats[index] = values[index] as number;
    return this.scratch;
  }

  integers(values: readonly number[]): Pointer {
    const memory = this.memory;
    for (const [index, value] of values.entries()) memory.setInt32(this.scratch + 4 * index, value, true);
    return this.scratch;
  }

  readFloats(count: number, read: (values: Pointer) => void): number[] {
    this.check(read(this.scratch));
    return Array.from({ length: count }, (_, index) => this.memory.getFloat32(this.scratch + 4 * index, true));
  }

  deviceInteger(name: string): number {
    this.check(this.al.alcGetInteger64vSOFT(this.device, this.constant(name), 1, this.scratch));
    return Number(this.memory.getBigInt64(this.scratch, true));
  }

  /** Makes an object by one of the `alGen…` functions, and returns its name. */
  generate(make: (count: number, names: Pointer) => void): number {
    this.check(make(1, this.scratch));
    return this.memory.getUint32(this.scratch, true);
  }

  delete(remove: (count: number, names: Pointer) => void, name: number): void {
    if (!this.isClosed) this.check(remove(1, this.integers([name])));
  }

  /** Lends `work` so many bytes of the library's memory. */
  withBytes<Result>(size: number, work: (pointer: Pointer) => Result): Result {
    const pointer = size < 2 ** 31 ? this.al.ferral_allocate(size) >>> 0 : 0;
    if (!pointer) throw new FerralError(`there is not enough memory for ${size} bytes`);
    try {
      return work(pointer);
    } finally {
      this.al.ferral_free(pointer, size);
    }
  }

  withCopy<Result>(array: Uint8Array | Uint32Array | Float32Array, work: (pointer: Pointer) => Result): Result {
    return this.withBytes(array.byteLength, (pointer) => {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      new Uint8Array(this.al.memory.buffer).set(bytes, pointer);
      return this.check(work(pointer));
    });
  }

  withText<Result>(text: string, work: (pointer: Pointer) => Result): Result {
    return this.withCopy(new TextEncoder().encode(`${text}\0`), work);
  }

  /** Lends `work` the interleaved frames of one array for each channel. */
  withFrames<Result>(channels: Channels, work: (pointer: Pointer, frames: number) => Result): Result {
    const Kind = channels[0] instanceof Int16Array ? Int16Array : Float32Array;
    const frames = channels[0]?.length ?? 0;
    for (const samples of channels) {
      if (samples.length !== frames) throw new FerralError("the channels differ in length");
      if (samples instanceof Int16Array !== (Kind === Int16Array)) throw new FerralError("the channels differ in type");
    }
    const width = channels.length;
    return this.withBytes(Kind.BYTES_PER_ELEMENT * frames * width, (pointer) => {
      const interleaved = new Kind(this.al.memory.buffer, pointer, frames * width);
      for (const [channel, samples] of channels.entries()) {
        for (let frame = 0; frame < frames; frame++) interleaved[frame * width + channel] = samples[frame] as number;
      }
      return this.check(work(pointer, frames));
    });
  }

  /** The name of a filter that has these gains until the next call of this. Whatever is given a filter copies it. */
  filter({ gain = 1, treble = 1, bass = 1 }: Filter): number {
    const al = this.al;
    if (!this.filterName) {
      this.filterName = this.generate(al.alGenFilters);
      this.check(al.alFilteri(this.filterName, this.constant("AL_FILTER_TYPE"), this.constant("AL_FILTER_BANDPASS")));
    }
    this.check(al.alFilterf(this.filterName, this.constant("AL_BANDPASS_GAIN"), gain));
    this.check(al.alFilterf(this.filterName, this.constant("AL_BANDPASS_GAINHF"), treble));
    this.check(al.alFilterf(this.filterName, this.constant("AL_BANDPASS_GAINLF"), bass));
    return this.filterName;
  }

  /** The name of an object, or 0 for none. Names mean nothing to another instance. */
  nameOf(object: Owned | null | undefined): number {
    if (!object) return 0;
    if (object.library !== this) throw new FerralError("that is not an object of this audio");
    if (!object.id) throw new FerralError("that object has been disposed of");
    return object.id;
  }

  /** The last four arguments of a ramp. */
  ramp(target: number, { start, duration, curve = "linear" }: RampOptions): [number, number, bigint, bigint] {
    const from = start ?? this.deviceInteger("ALC_DEVICE_CLOCK_SOFT") / 1e9;
    const name = this.constant(`AL_RAMP_${curve.replace("-", "_").toUpperCase()}_FERRAL`);
    if (!name) throw new FerralError(`there is no curve "${curve}"`);
    return [name, target, nanoseconds(from), nanoseconds(from + duration)];
  }
}

/** One array of samples for each channel. 16-bit ones take half the memory, and are mixed faster. */
export type Channels = readonly Float32Array[] | readonly Int16Array[];

/** Factors on the whole sound, on its treble and on its bass. Each is 1 if it is left out. */
export interface Filter {
  gain?: number;
  treble?: number;
  bass?: number;
}

export interface RampOptions {
  /** In seconds. */
  duration: number;
  /** A time of `currentTime`. Now, if it is left out. */
  start?: number;
  curve?: "linear" | "exponential" | "equal-power";
}

/** Something that belongs to one `Scene`. */
export abstract class Owned {
  /** @internal */
  constructor(
    /** @internal */
    readonly library: Library,
    /** @internal Its name in OpenAL, or 0 once it has been deleted. */
    public id: number,
  ) {}

  /** @internal */
  protected remove(remove: (count: number, names: Pointer) => void): void {
    if (this.id) this.library.delete(remove, this.id);
    this.id = 0;
  }

  /** @internal Applies the options of a new object, which is disposed of if one is refused. */
  configure(options: object, dispose: () => void): this {
    try {
      for (const [name, value] of Object.entries(options)) {
        if (!(name in this)) throw new FerralError(`there is no option "${name}"`);
        if (value !== undefined) Object.assign(this, { [name]: value });
      }
      return this;
    } catch (error) {
      dispose();
      throw error;
    }
  }
}

export type Vector = readonly [x: number, y: number, z: number];
