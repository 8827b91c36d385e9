// The functions of the library that the package calls. The build links these, and what they need, and nothing else.

/** An address in the library's memory. */
export type Pointer = number;

export interface Exports {
  memory: WebAssembly.Memory;
  ferral_start(embedder: 0): void;
  ferral_take_turn(): void;
  ferral_send_changes(): void;
  ferral_allocate(size: number): Pointer;
  ferral_free(pointer: Pointer, size: number): void;
  ferral_event_callback(): Pointer;
  ferral_fill_buffer(
    context: Pointer,
    buffer: number,
    channels: number,
    rate: number,
    isFloat: boolean,
    at: Pointer,
    frames: number,
  ): void;

  alcOpenDevice(name: 0): Pointer;
  alcLoopbackOpenDeviceSOFT(name: 0): Pointer;
  alcCloseDevice(device: Pointer): void;
  alcCreateContext(device: Pointer, attributes: Pointer): Pointer;
  alcMakeContextCurrent(context: Pointer): void;
  alcResetDeviceSOFT(device: Pointer, attributes: Pointer): void;
  alcDevicePauseSOFT(device: Pointer): void;
  alcDeviceResumeSOFT(device: Pointer): void;
  alcGetInteger64vSOFT(device: Pointer, name: number, size: number, values: Pointer): void;
  alcGetMeterFERRAL(device: Pointer, meter: number): number;
  alcRenderSamplesSOFT(device: Pointer, samples: Pointer, frames: number): void;
  alGetEnumValue(name: Pointer): number;
  alEventCallbackSOFT(callback: Pointer, user: 0): void;
  alEventControlSOFT(count: number, types: Pointer, enable: number): void;
  alVoiceBudgetFERRAL(voices: number): void;
  alGetInteger(name: number): number;
  alListenerfv(name: number, values: Pointer): void;
  alGetListenerfv(name: number, values: Pointer): void;

  alGenBuffers(count: number, buffers: Pointer): void;
  alDeleteBuffers(count: number, buffers: Pointer): void;
  alPushFramesFERRAL(buffer: number, samples: Pointer, frames: number): number;
  alClearPushStreamFERRAL(buffer: number): void;
  alEndPushStreamFERRAL(buffer: number): void;
  alPushStreamTargetFERRAL(buffer: number, frames: number): void;
  alGetPushStreamFERRAL(buffer: number, name: number): bigint;

  alGenSources(count: number, sources: Pointer): void;
  alDeleteSources(count: number, sources: Pointer): void;
  alSourcei(source: number, name: number, value: number): void;
  alSource3i(source: number, name: number, first: number, second: number, third: number): void;
  alSourcefv(source: number, name: number, values: Pointer): void;
  alGetSourcefv(source: number, name: number, values: Pointer): void;
  alSourcePlay(source: number): void;
  alSourcePause(source: number): void;
  alSourcePlayAtTimeSOFT(source: number, time: bigint): void;
  alSourceStopAtTimeFERRAL(source: number, time: bigint): void;
  alSourceRampFERRAL(source: number, name: number, curve: number, target: number, start: bigint, end: bigint): void;

  alGenGroupsFERRAL(count: number, groups: Pointer): void;
  alDeleteGroupsFERRAL(count: number, groups: Pointer): void;
  alGroupfFERRAL(group: number, name: number, value: number): void;
  alGroupiFERRAL(group: number, name: number, value: number): void;
  alGetGroupfFERRAL(group: number, name: number, value: Pointer): void;
  alGroupStopFERRAL(group: number): void;
  alGroupRampFERRAL(group: number, name: number, curve: number, target: number, start: bigint, end: bigint): void;
  alGroupDuckFERRAL(group: number, by: number, gain: number, attack: number, release: number): void;

  alGenFilters(count: number, filters: Pointer): void;
  alFilteri(filter: number, name: number, value: number): void;
  alFilterf(filter: number, name: number, value: number): void;
  alGenEffects(count: number, effects: Pointer): void;
  alDeleteEffects(count: number, effects: Pointer): void;
  alEffecti(effect: number, name: number, value: number): void;
  alEffectfv(effect: number, name: number, values: Pointer): void;
  alEffectPresetFERRAL(effect: number, name: Pointer): void;
  alGenAuxiliaryEffectSlots(count: number, slots: Pointer): void;
  alDeleteAuxiliaryEffectSlots(count: number, slots: Pointer): void;
  alAuxiliaryEffectSloti(slot: number, name: number, value: number): void;
  alAuxiliaryEffectSlotfv(slot: number, name: number, values: Pointer): void;
  alGetAuxiliaryEffectSlotfv(slot: number, name: number, values: Pointer): void;

  alGenMeshesFERRAL(count: number, meshes: Pointer): void;
  alDeleteMeshesFERRAL(count: number, meshes: Pointer): void;
  alMeshTrianglesFERRAL(mesh: number, vertices: Pointer, count: number, indices: Pointer, triangles: number): void;
  alMeshBoxesFERRAL(mesh: number, corners: Pointer, count: number): void;
  alMeshfvFERRAL(mesh: number, name: number, values: Pointer): void;
  alGetSourcePathFERRAL(source: number, room: number, points: Pointer): number;
  alGetMeshfvFERRAL(mesh: number, name: number, values: Pointer): void;
}
