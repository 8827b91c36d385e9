// Reverbs and the other effects of EFX.

import type { Group } from "./group.js";
import { FerralError, type Library, Owned, type Vector } from "./library.js";
import type { Sound } from "./sound.js";

export type EffectType =
  | "eaxreverb"
  | "reverb"
  | "chorus"
  | "flanger"
  | "distortion"
  | "echo"
  | "frequency-shifter"
  | "vocal-morpher"
  | "pitch-shifter"
  | "ring-modulator"
  | "autowah"
  | "compressor"
  | "equalizer";

/** By EFX's names, in camel case: `decayTime` is `AL_EAXREVERB_DECAY_TIME`. */
export type EffectParameters = Readonly<Record<string, number | Vector>>;

/** `decayTime` and `decay-time` as `DECAY_TIME`. */
function inCapitals(name: string): string {
  return name.replace(/([a-z])-?([A-Z])|-/g, "$1_$2").toUpperCase();
}

/** An effect that any number of sources can send their sound to. */
export class Effect extends Owned {
  /** The name of the object that holds its parameters. `id` is that of its slot. */
  private readonly settings: number;
  /** Its `AL_EFFECT_TYPE`. */
  private readonly kind: number;
  private ownGroup: Group | null = null;

  /** @internal `response` is kept for as long as the effect uses it. */
  constructor(
    library: Library,
    readonly type: EffectType | "convolution",
    readonly response?: Sound,
  ) {
    const { al } = library;
    const buffer = library.nameOf(response);
    const kind = library.constant(response ? "AL_EFFECT_CONVOLUTION_SOFT" : `AL_EFFECT_${inCapitals(type)}`);
    if (!kind) throw new FerralError(`there is no effect "${type}"`);
    super(library, library.generate(al.alGenAuxiliaryEffectSlots));
    this.kind = kind;
    this.settings = this.newSettings();
    this.configure({ buffer }, () => this.dispose());
  }

  private newSettings(): number {
    const { library } = this;
    const settings = library.generate(library.al.alGenEffects);
    library.check(library.al.alEffecti(settings, library.constant("AL_EFFECT_TYPE"), this.kind));
    return settings;
  }

  /** @internal */
  set buffer(name: number) {
    this.setInteger("AL_BUFFER", name);
  }

  /** @internal */
  set parameters(values: EffectParameters) {
    this.set(values);
  }

  private setInteger(name: string, value: number): void {
    this.library.check(this.library.al.alAuxiliaryEffectSloti(this.id, this.library.constant(name), value));
  }

  /** Changes some of its parameters, or none if one is refused. A tail rings on into the new ones. */
  set(parameters: EffectParameters): void {
    const { library, settings } = this;
    // This throws once it has been disposed of, when `settings` may be the name of another's.
    library.nameOf(this);
    const trial = this.newSettings();
    try {
      this.store(trial, parameters);
    } finally {
      library.delete(library.al.alDeleteEffects, trial);
    }
    this.store(settings, parameters);
    this.setInteger("AL_EFFECTSLOT_EFFECT", settings);
  }

  private store(settings: number, parameters: EffectParameters): void {
    const { library } = this;
    for (const [key, value] of Object.entries(parameters)) {
      const name = library.constant(`AL_${inCapitals(this.type)}_${inCapitals(key)}`);
      if (!name) throw new FerralError(`the ${this.type} has no parameter "${key}"`);
      // Only the library knows whether a parameter is an integer, and tells by refusing the other form.
      if (Number.isInteger(value) && library.succeeded(library.al.alEffecti(settings, name, value as number))) continue;
      const values = typeof value === "number" ? library.floats([value, 0, 0]) : library.floats(value, 3);
      library.check(library.al.alEffectfv(settings, name, values));
    }
  }

  /** Makes a reverb that of a standard room, such as "cave" or "concert hall". */
  set preset(name: string) {
    const { library, settings } = this;
    library.nameOf(this);
    library.withText(name, (text) => library.al.alEffectPresetFERRAL(settings, text));
    this.set({});
  }

  /** The gain of what it returns, from 0 to 1. */
  get gain(): number {
    const { library, id } = this;
    const name = library.constant("AL_EFFECTSLOT_GAIN");
    return library.readFloats(1, (value) => library.al.alGetAuxiliaryEffectSlotfv(id, name, value))[0] ?? 0;
  }

  set gain(value: number) {
    const { library, id } = this;
    library.check(
      library.al.alAuxiliaryEffectSlotfv(id, library.constant("AL_EFFECTSLOT_GAIN"), library.floats([value])),
    );
  }

  /** The group whose gain and pause it follows. */
  get group(): Group | null {
    return this.ownGroup;
  }

  set group(value: Group | null) {
    this.setInteger("AL_GROUP_FERRAL", this.library.nameOf(value));
    this.ownGroup = value;
  }

  /** Deletes it. No source may be sending to it. */
  dispose(): void {
    if (!this.id) return;
    this.remove(this.library.al.alDeleteAuxiliaryEffectSlots);
    this.library.delete(this.library.al.alDeleteEffects, this.settings);
  }
}
