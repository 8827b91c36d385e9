// One play of a sound.

import type { Effect } from "./effect.js";
import type { Group } from "./group.js";
import { type Filter, type Library, nanoseconds, Owned, type RampOptions, type Vector } from "./library.js";
import type { Sound } from "./sound.js";

/** The properties that a source starts with, and when it starts. */
export type PlayOptions = Partial<Pick<Source, Settable>> & {
  /** A time of `currentTime`, exact to the frame. Now, if it is left out. */
  at?: number;
};

type Settable =
  | "position"
  | "velocity"
  | "gain"
  | "pitch"
  | "loop"
  | "offset"
  | "relative"
  | "spatialize"
  | "referenceDistance"
  | "rolloff"
  | "radius"
  | "priority"
  | "filter"
  | "effect"
  | "group";

/** What can be read of a source, with how many numbers each has. */
const READABLE = {
  AL_POSITION: 3,
  AL_VELOCITY: 3,
  AL_GAIN: 1,
  AL_PITCH: 1,
  AL_LOOPING: 1,
  AL_SEC_OFFSET: 1,
  AL_SOURCE_RELATIVE: 1,
  AL_SOURCE_SPATIALIZE_SOFT: 1,
  AL_REFERENCE_DISTANCE: 1,
  AL_ROLLOFF_FACTOR: 1,
  AL_SOURCE_RADIUS: 1,
  AL_PRIORITY_FERRAL: 1,
  AL_SOURCE_STATE: 1,
  AL_HEARD_POSITION_FERRAL: 3,
  AL_HEARD_GAIN_FERRAL: 3,
} as const;

const MOST_PATH_POINTS = 32;

type Property = keyof typeof READABLE;

/** A sound that is playing. It frees itself when it ends or is stopped, and from then on ignores changes. */
export class Source extends Owned {
  /** Resolves when it has ended or has been stopped. */
  readonly ended: Promise<void>;

  private announceEnd = () => {};
  private readonly last = new Map<Property, number[]>();
  private ownFilter: Filter = {};
  private ownEffect: Effect | null = null;
  private ownGroup: Group | null = null;

  /** @internal `playing` has each source that has not ended, by its name. */
  constructor(
    library: Library,
    readonly sound: Sound,
    { at = 0, ...options }: PlayOptions,
    private readonly playing: Map<number, Source>,
  ) {
    const buffer = library.nameOf(sound);
    const start = nanoseconds(at);
    super(library, library.generate(library.al.alGenSources));
    this.ended = new Promise((resolve) => {
      this.announceEnd = resolve;
    });
    this.configure({ buffer, ...options }, () => this.finish());
    playing.set(this.id, this);
    try {
      library.check(library.al.alSourcePlayAtTimeSOFT(this.id, start));
    } catch (error) {
      // It would never end, and so would hold its sound for good.
      this.finish();
      throw error;
    }
  }

  /** @internal */
  set buffer(name: number) {
    this.setInteger("AL_BUFFER", name);
  }

  private read(name: Property): number[] {
    const { library, id } = this;
    if (!id) return [...(this.last.get(name) ?? [])];
    const constant = library.constant(name);
    return library.readFloats(READABLE[name], (values) => library.al.alGetSourcefv(id, constant, values));
  }

  private readNumber(name: Property): number {
    return this.read(name)[0] ?? 0;
  }

  private readVector(name: Property): Vector {
    const [x = 0, y = 0, z = 0] = this.read(name);
    return [x, y, z];
  }

  private write(name: Property, values: ArrayLike<number>): void {
    const { library, id } = this;
    if (id) library.check(library.al.alSourcefv(id, library.constant(name), library.floats(values, READABLE[name])));
  }

  private setInteger(name: string, value: number): void {
    const { library, id } = this;
    if (id) library.check(library.al.alSourcei(id, library.constant(name), value));
  }

  /** Where it is. The listener starts at the origin, facing -z with +x to the right. */
  get position(): Vector {
    return this.readVector("AL_POSITION");
  }

  set position(value: Vector) {
    this.write("AL_POSITION", value);
  }

  /** In units a second. Only the Doppler shift uses it. */
  get velocity(): Vector {
    return this.readVector("AL_VELOCITY");
  }

  set velocity(value: Vector) {
    this.write("AL_VELOCITY", value);
  }

  get gain(): number {
    return this.readNumber("AL_GAIN");
  }

  set gain(value: number) {
    this.write("AL_GAIN", [value]);
  }

  /** A factor on its speed: 2 is an octave up. */
  get pitch(): number {
    return this.readNumber("AL_PITCH");
  }

  set pitch(value: number) {
    this.write("AL_PITCH", [value]);
  }

  get loop(): boolean {
    return this.readNumber("AL_LOOPING") !== 0;
  }

  set loop(value: boolean) {
    this.setInteger("AL_LOOPING", Number(value));
  }

  /** The seconds into its sound. Setting it seeks. */
  get offset(): number {
    return this.readNumber("AL_SEC_OFFSET");
  }

  set offset(seconds: number) {
    this.write("AL_SEC_OFFSET", [seconds]);
  }

  /** Whether its position is in the listener's own frame, and so moves with the listener. */
  get relative(): boolean {
    return this.readNumber("AL_SOURCE_RELATIVE") !== 0;
  }

  set relative(value: boolean) {
    this.setInteger("AL_SOURCE_RELATIVE", Number(value));
  }

  /** Whether it is heard from its position. With "auto", as at first, only a mono sound is. */
  get spatialize(): boolean | "auto" {
    const value = this.readNumber("AL_SOURCE_SPATIALIZE_SOFT");
    return value === this.library.constant("AL_AUTO_SOFT") ? "auto" : value !== 0;
  }

  set spatialize(value: boolean | "auto") {
    this.setInteger(
      "AL_SOURCE_SPATIALIZE_SOFT",
      value === "auto" ? this.library.constant("AL_AUTO_SOFT") : Number(value),
    );
  }

  /** The distance within which it has its full gain. */
  get referenceDistance(): number {
    return this.readNumber("AL_REFERENCE_DISTANCE");
  }

  set referenceDistance(value: number) {
    this.write("AL_REFERENCE_DISTANCE", [value]);
  }

  /** How fast it weakens with distance. 0 is not at all. */
  get rolloff(): number {
    return this.readNumber("AL_ROLLOFF_FACTOR");
  }

  set rolloff(value: number) {
    this.write("AL_ROLLOFF_FACTOR", [value]);
  }

  /** Its size: it surrounds a listener who is nearer than this. */
  get radius(): number {
    return this.readNumber("AL_SOURCE_RADIUS");
  }

  set radius(value: number) {
    this.write("AL_SOURCE_RADIUS", [value]);
  }

  /** Within a budget of voices, a higher priority wins over any loudness. */
  get priority(): number {
    return this.readNumber("AL_PRIORITY_FERRAL");
  }

  set priority(value: number) {
    this.setInteger("AL_PRIORITY_FERRAL", value);
  }

  /** The filter on the sound that goes straight to the listener. */
  get filter(): Readonly<Filter> {
    return this.ownFilter;
  }

  set filter(value: Filter) {
    if (this.id) this.setInteger("AL_DIRECT_FILTER", this.library.filter(value));
    this.ownFilter = { ...value };
  }

  /** The reverb or other effect that it also sends its sound to. */
  get effect(): Effect | null {
    return this.ownEffect;
  }

  set effect(value: Effect | null) {
    const { library, id } = this;
    if (id)
      library.check(
        library.al.alSource3i(id, library.constant("AL_AUXILIARY_SEND_FILTER"), library.nameOf(value), 0, 0),
      );
    this.ownEffect = value;
  }

  get group(): Group | null {
    return this.ownGroup;
  }

  set group(value: Group | null) {
    this.setInteger("AL_GROUP_FERRAL", this.library.nameOf(value));
    this.ownGroup = value;
  }

  /** Among meshes, where it seems to be: towards the opening that it is heard through, and as far as that path is long. */
  get heardPosition(): Vector {
    return this.readVector("AL_HEARD_POSITION_FERRAL");
  }

  /** What walls and corners leave of it, at 250 Hz, 1 kHz and 4 kHz. */
  get heardGain(): readonly [number, number, number] {
    return this.readVector("AL_HEARD_GAIN_FERRAL");
  }

  /** The open path from the listener to it, with both ends. It is empty in plain view, or if there is none. */
  get path(): Vector[] {
    const { library, id } = this;
    let count = 0;
    const numbers = library.readFloats(3 * MOST_PATH_POINTS, (points) => {
      if (id) count = Math.min(library.al.alGetSourcePathFERRAL(id, MOST_PATH_POINTS, points), MOST_PATH_POINTS);
    });
    return Array.from({ length: count }, (_, index) => numbers.slice(3 * index, 3 * index + 3) as unknown as Vector);
  }

  get state(): "playing" | "paused" | "ended" {
    const state = this.id ? this.readNumber("AL_SOURCE_STATE") : 0;
    if (state === this.library.constant("AL_PLAYING")) return "playing";
    return state === this.library.constant("AL_PAUSED") ? "paused" : "ended";
  }

  pause(): void {
    if (this.id) this.library.check(this.library.al.alSourcePause(this.id));
  }

  resume(): void {
    if (this.state === "paused") this.library.check(this.library.al.alSourcePlay(this.id));
  }

  /** Stops it now, with a short fade; or at a time of `currentTime`, exact to the frame. */
  stop(at?: number): void {
    if (at === undefined) this.finish();
    else if (this.id) this.library.check(this.library.al.alSourceStopAtTimeFERRAL(this.id, nanoseconds(at)));
  }

  /** Takes its gain or pitch to `target`. Ramps that do not overlap follow one another, as an envelope. */
  ramp(property: "gain" | "pitch", target: number, options: RampOptions): void {
    const { library, id } = this;
    const name = library.constant(`AL_${property.toUpperCase()}`);
    if (id) library.check(library.al.alSourceRampFERRAL(id, name, ...library.ramp(target, options)));
  }

  /** @internal */
  finish(): void {
    if (!this.id) return;
    for (const name of Object.keys(READABLE) as Property[]) {
      if (this.library.constant(name)) this.last.set(name, this.read(name));
    }
    this.playing.delete(this.id);
    this.remove(this.library.al.alDeleteSources);
    this.announceEnd();
  }
}
