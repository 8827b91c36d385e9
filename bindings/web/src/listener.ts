// Who hears the world.

import type { Library, Vector } from "./library.js";
import type { Bands } from "./mesh.js";

export class Listener {
  /** @internal */
  constructor(private readonly library: Library) {}

  private read(name: string, count: number): number[] {
    const { library } = this;
    const constant = library.constant(name);
    return library.readFloats(count, (values) => library.al.alGetListenerfv(constant, values));
  }

  private write(name: string, values: ArrayLike<number>, count: number): void {
    const { library } = this;
    library.check(library.al.alListenerfv(library.constant(name), library.floats(values, count)));
  }

  get position(): Vector {
    return this.read("AL_POSITION", 3) as unknown as Vector;
  }

  set position(value: Vector) {
    this.write("AL_POSITION", value, 3);
  }

  /** In units a second. Only the Doppler shift uses it. */
  get velocity(): Vector {
    return this.read("AL_VELOCITY", 3) as unknown as Vector;
  }

  set velocity(value: Vector) {
    this.write("AL_VELOCITY", value, 3);
  }

  /** Where it faces, and the way to the top of its head: -z and +y at first. */
  get orientation(): { forward: Vector; up: Vector } {
    const numbers = this.read("AL_ORIENTATION", 6);
    return { forward: numbers.slice(0, 3) as unknown as Vector, up: numbers.slice(3) as unknown as Vector };
  }

  set orientation({ forward, up }: { forward: Vector; up: Vector }) {
    this.write("AL_ORIENTATION", [...forward, ...up], 6);
  }

  /** The gain of all that it hears. */
  get gain(): number {
    return this.read("AL_GAIN", 1)[0] ?? 0;
  }

  set gain(value: number) {
    this.write("AL_GAIN", [value], 1);
  }

  /** Among meshes, the level of the reverb of the room that it is in. */
  get roomGain(): number {
    return this.read("AL_ROOM_GAIN_FERRAL", 1)[0] ?? 0;
  }

  set roomGain(value: number) {
    this.write("AL_ROOM_GAIN_FERRAL", [value], 1);
  }

  /** The seconds in which that reverb falls by 60 dB. */
  get roomDecay(): Bands {
    return this.read("AL_ROOM_DECAY_FERRAL", 3) as unknown as Bands;
  }
}
