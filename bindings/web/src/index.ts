/**
 * Fast 3D audio for the web.
 *
 * ```js
 * import { open } from "ferral";
 *
 * const audio = await open({ hrtf: true });
 * const bell = await audio.load("bell.ogg");
 * audio.play(bell, { position: [2, 0, -1], effect: audio.createReverb("cave") });
 * ```
 *
 * @module
 */

export type { Effect, EffectParameters, EffectType } from "./effect.js";
export type { DuckOptions, Group, GroupOptions } from "./group.js";
export { type Channels, FerralError, type Filter, type RampOptions, type Vector } from "./library.js";
export type { Listener } from "./listener.js";
export { type LiveAudio, type OpenOptions, open } from "./live.js";
export type { Bands, Mesh, MeshOptions, MeshShape } from "./mesh.js";
export { type OfflineAudio, type OfflineOptions, openOffline } from "./offline.js";
export type { Meters, Scene, SceneOptions } from "./scene.js";
export type { Microphone, Sound, SoundOrigin, Stream, StreamOptions } from "./sound.js";
export type { PlayOptions, Source } from "./source.js";
