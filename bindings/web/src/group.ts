// Many sources under one gain, pitch, filter and pause.

import { type Filter, Owned, type RampOptions } from "./library.js";

export type GroupOptions = Partial<Pick<Group, "gain" | "pitch" | "paused" | "filter" | "parent" | "voiceBudget">>;

export interface DuckOptions {
  /** What it is lowered to. */
  gain: number;
  /** The seconds that it takes to go down, and to come back. */
  attack: number;
  release: number;
}

/** A bus, such as music or effects. What is set on it reaches its members, and the groups below it. */
export class Group extends Owned {
  private ownFilter: Filter = {};
  private ownParent: Group | null = null;

  private read(name: string): number {
    const { library, id } = this;
    const constant = library.constant(name);
    return library.readFloats(1, (value) => library.al.alGetGroupfFERRAL(id, constant, value))[0] ?? 0;
  }

  private setFloat(name: string, value: number): void {
    this.library.check(this.library.al.alGroupfFERRAL(this.id, this.library.constant(name), value));
  }

  private setInteger(name: string, value: number): void {
    this.library.check(this.library.al.alGroupiFERRAL(this.id, this.library.constant(name), value));
  }

  get gain(): number {
    return this.read("AL_GAIN");
  }

  set gain(value: number) {
    this.setFloat("AL_GAIN", value);
  }

  get pitch(): number {
    return this.read("AL_PITCH");
  }

  set pitch(value: number) {
    this.setFloat("AL_PITCH", value);
  }

  /** Holds its members where they are, and those that start meanwhile. */
  get paused(): boolean {
    return this.read("AL_GROUP_PAUSED_FERRAL") !== 0;
  }

  set paused(value: boolean) {
    this.setInteger("AL_GROUP_PAUSED_FERRAL", Number(value));
  }

  get filter(): Readonly<Filter> {
    return this.ownFilter;
  }

  set filter(value: Filter) {
    this.setInteger("AL_DIRECT_FILTER", this.library.filter(value));
    this.ownFilter = { ...value };
  }

  get parent(): Group | null {
    return this.ownParent;
  }

  set parent(value: Group | null) {
    this.setInteger("AL_GROUP_FERRAL", this.library.nameOf(value));
    this.ownParent = value;
  }

  /** The most of its members that are mixed at once. 0 is no limit. */
  get voiceBudget(): number {
    return this.read("AL_VOICE_BUDGET_FERRAL");
  }

  set voiceBudget(voices: number) {
    this.setInteger("AL_VOICE_BUDGET_FERRAL", voices);
  }

  /** Stops its members. */
  stop(): void {
    this.library.check(this.library.al.alGroupStopFERRAL(this.id));
  }

  /** Takes its gain or pitch to `target`. */
  ramp(property: "gain" | "pitch", target: number, options: RampOptions): void {
    const { library, id } = this;
    const name = library.constant(`AL_${property.toUpperCase()}`);
    library.check(library.al.alGroupRampFERRAL(id, name, ...library.ramp(target, options)));
  }

  /** Lowers it while the group `by` has sound, as music under speech. `null` ends that. */
  duck(by: Group | null, { gain, attack, release }: DuckOptions = { gain: 0.3, attack: 0.05, release: 0.5 }): void {
    const { library, id } = this;
    library.check(library.al.alGroupDuckFERRAL(id, library.nameOf(by), gain, attack, release));
  }

  /** Deletes it. Its members play on in no group. */
  dispose(): void {
    this.remove(this.library.al.alDeleteGroupsFERRAL);
  }
}
