// The npm package, as a page without a bundler uses it. Each test has a page of its own.

import { open, openOffline } from "./ferral/index.js";
import {
  ask,
  decibels,
  Ear,
  expect,
  expectError,
  expectNear,
  expectUnbrokenTone,
  lastSound,
  level,
  onset,
  run,
  sleep,
  stall,
  tone,
  until,
  untilNear,
  wav,
} from "./harness.js";

const ear = new Ear();

/** A tone of 500 Hz that loops without a seam. */
const hum = (audio, options) =>
  audio.play(audio.createSound(tone(500, 1, audio.sampleRate)), { loop: true, ...options });

async function started(options) {
  const audio = await open(options);
  await ear.start();
  await until(() => audio.state === "running", "it to run");
  return audio;
}

const left = (audio, seconds) => audio.render(seconds).getChannelData(0);

run({
  async what_is_played_waits_for_the_first_gesture() {
    const audio = await open();
    const states = [];
    audio.addEventListener("statechange", () => states.push(audio.state));
    const source = audio.play(audio.createSound(tone(500, 0.3, audio.sampleRate)), { position: [1, 0, 0] });
    await sleep(0.6);
    expect(audio.state === "suspended" && audio.currentTime === 0, "a clock that stands still");
    expect(source.state === "playing" && source.offset === 0, "the source to wait");

    // A game's own handler must not keep the gesture from Ferral.
    document.addEventListener("keydown", (event) => event.stopPropagation(), true);
    await ear.start("a");
    await source.ended;
    await ear.next(0.1);
    const [leftSide, right] = ear.heard();
    expectNear(lastSound(right, 0.01) - onset(right, 0.01), 0.3 * ear.rate, 0.005 * ear.rate, "the frames heard");
    expect(decibels(leftSide, right) < -20, "it to be on the right");
    expect(states.join() === "running", `one event, not ${states}`);
    // Asking Firefox can hang it: see driver.ts.
    const { context } = audio;
    const latency = () => context.baseLatency + (navigator.userAgent.includes("Firefox") ? 0 : context.outputLatency);
    await untilNear(() => audio.outputLatency, latency, 0.002, "the output's latency");
    const heard = () => ear.frames / ear.rate;
    await untilNear(() => audio.currentTime, heard, 0.03, "the clock");
  },

  async a_tap_of_a_finger_is_a_gesture() {
    const audio = await open();
    hum(audio);
    // As a game does, so that the browser makes no click of it.
    const kinds = new Set();
    addEventListener("touchend", (event) => event.preventDefault(), { passive: false });
    addEventListener("pointerdown", (event) => kinds.add(event.pointerType));
    await ear.start("tap");
    expectUnbrokenTone((await ear.settled())[0], 500, ear.rate);
    expect(audio.state === "running" && [...kinds].join() === "touch", `a finger to start it, not ${[...kinds]}`);
  },

  async a_suspension_holds_everything_until_the_next_gesture() {
    const audio = await started();
    const states = [];
    audio.addEventListener("statechange", () => states.push(audio.state));
    hum(audio);
    await ear.next(0.3);
    const first = ear.frames;
    for (const action of ["click", "Enter"]) {
      await audio.context.suspend();
      await sleep(0.3);
      const time = audio.currentTime;
      await sleep(0.2);
      expect(audio.state === "suspended" && audio.currentTime === time, "a clock that stands still");
      ask(action);
      await until(() => audio.state === "running", "the gesture to resume it");
      await ear.next(0.1);
    }
    expectUnbrokenTone(ear.heard(first)[0], 500, ear.rate);
    expect(states.join() === "suspended,running,suspended,running", `an event for each change, not ${states}`);
  },

  async no_gesture_ends_a_pause() {
    const audio = await started();
    hum(audio);
    await ear.next(0.2);
    audio.paused = true;
    expect(audio.state === "suspended", "the state to show it at once");
    ask("click");
    expect(level((await ear.settled())[0]) === 0, "silence");
    const time = audio.currentTime;
    await ear.next(0.1);
    expect(audio.currentTime === time, "a clock that stands still");
    audio.paused = false;
    expectUnbrokenTone((await ear.settled())[0], 500, ear.rate);
  },

  async sound_starts_and_goes_on_through_a_stall() {
    const audio = await started();
    const before = audio.context.currentTime;
    hum(audio);
    stall(2);
    await ear.next(0.2);
    const [heard] = ear.heard();
    expect(onset(heard) / ear.rate < before + 1, "it to start without waiting for the page");
    expectUnbrokenTone(heard.subarray(onset(heard) + 1000), 500, ear.rate);
  },

  async starts_and_stops_are_exact_to_the_frame() {
    const audio = await open();
    const rate = audio.sampleRate;
    audio.play(audio.createSound(new Float32Array(rate).fill(0.25)), { at: 128 / rate }).stop(1001 / rate);
    await ear.start();
    await ear.next(0.2);
    const [heard] = ear.heard(Math.round(audio.baseLatency * rate));
    expect(onset(heard, 0) === 128 && heard[128] > 0.1, `a start at frame 128, not ${onset(heard, 0)}`);
    expect(lastSound(heard, 0) === 1000 && heard[1000] > 0.1, `an end after frame 1000, not ${lastSound(heard, 0)}`);
  },

  async the_worklet_plays_what_an_offline_render_does() {
    const live = await open({ hrtf: true });
    const offline = await openOffline({ hrtf: true, sampleRate: live.sampleRate });
    const noise = Float32Array.from({ length: 4000 }, (_, frame) => 0.05 * Math.sin(frame * frame));
    for (const audio of [live, offline]) {
      const sound = audio.createSound(noise, 44100);
      const group = audio.createGroup({ gain: 0.5 });
      const room = audio.createConvolution(audio.createSound(noise.subarray(0, 900)));
      audio.listener.position = [0, 0, 1];
      audio.play(sound, { position: [2, 1, 0], effect: audio.createReverb("cave"), filter: { treble: 0.3 } });
      audio.play(sound, { position: [-1, 0, 3], pitch: 1.3, loop: true, group, effect: room });
      audio
        .play(sound, { at: 0.1, effect: audio.createEffect("echo", { delay: 0.05 }) })
        .ramp("gain", 0, { duration: 0.2 });
    }
    await ear.start();
    await ear.next(0.6);
    const wanted = left(offline, 0.5);
    const heard = ear.heard(Math.round((live.baseLatency - offline.baseLatency) * ear.rate))[0];
    const error = decibels(
      wanted.map((sample, frame) => sample - heard[frame]),
      wanted,
    );
    expect(error < -50, `the same sound, not one that differs by ${error} dB`);
  },

  async a_long_convolution_arrives_whole_beside_what_plays() {
    const live = await started();
    const offline = await openOffline({ sampleRate: live.sampleRate });
    const rate = live.sampleRate;
    hum(live, { position: [-1, 0, 0] });
    await ear.next(0.2);
    const first = ear.frames;
    // Only its right side sounds, and it is long enough for every size of partition.
    const noise = Float32Array.from({ length: 50_000 }, (_, frame) => 0.01 * Math.sin(frame * frame));
    for (const audio of [live, offline]) {
      const effect = audio.createConvolution(audio.createSound([new Float32Array(noise.length), noise], 44100));
      audio.play(audio.createSound(Float32Array.of(0.5)), { effect, filter: { gain: 0 } });
    }
    await until(() => onset(ear.heard(first)[1]) >= 0, "the response");
    await ear.next(1.3);
    const [beside, right] = ear.heard(first);
    expectUnbrokenTone(beside, 500, rate);
    const [heard, wanted] = [right, offline.render(2).getChannelData(1)].map((all) => all.subarray(onset(all)));
    const error = wanted.subarray(0, 1.2 * rate).map((sample, frame) => sample - heard[frame]);
    expect(decibels(error, wanted) < -60, `the whole response, not an error of ${decibels(error, wanted)} dB`);
  },

  async a_reverb_rings_on_and_follows_its_preset() {
    const audio = await started();
    const effect = audio.createReverb("concert hall");
    const sound = audio.createSound(tone(500, 0.1, audio.sampleRate));
    const tail = async () => {
      await ear.next(0.3);
      await audio.play(sound, { effect }).ended;
      return level((await ear.settled())[0]);
    };
    const ofHall = await tail();
    expect(ofHall > 1e-3, `a tail, not ${ofHall}`);
    effect.preset = "padded cell";
    expect((await tail()) < ofHall / 30, "a dead room");
  },

  async a_refused_change_of_an_effect_changes_nothing() {
    const renderAfter = async (change) => {
      const audio = await openOffline();
      const effect = audio.createEffect("echo", { delay: 0.05 });
      await change(effect, audio);
      effect.set({ feedback: 0.3 });
      audio.play(audio.createSound(Float32Array.of(0.5)), { effect });
      return left(audio, 0.3);
    };
    const wanted = await renderAfter(() => {});
    const heard = await renderAfter(async (effect, audio) => {
      await expectError(() => effect.set({ delay: 0.1, damping: 9 }), /9/);
      await expectError(() => effect.set({ delay: 0.1, volume: 1 }), /no parameter "volume"/);
      const disposed = audio.createEffect("echo");
      disposed.dispose();
      await expectError(() => disposed.set({ delay: 0.1 }), /disposed of/);
    });
    expect(
      heard.every((sample, frame) => sample === wanted[frame]),
      "the same echo",
    );
  },

  async a_push_stream_is_seamless_and_can_be_cleared() {
    const audio = await started();
    const rate = audio.sampleRate;
    const stream = audio.createStream({ capacity: 1.5 });
    const samples = tone(500, 3, rate);
    let pushed = stream.push(samples);
    expect(pushed === stream.buffered && stream.room === 0, "a full stream");
    audio.play(stream);
    while (pushed < samples.length) {
      await sleep(0.02);
      pushed += stream.push(samples.subarray(pushed));
    }
    const [heard] = ear.heard();
    expectUnbrokenTone(heard.subarray(onset(heard) + 1000), 500, rate);
    const played = () => ear.frames - onset(heard);
    await untilNear(() => stream.heard, played, 0.2 * rate, "the frame that is heard");

    stream.clear();
    expect(stream.buffered === 0, "an empty stream at once");
    expect(level((await ear.settled(0.1))[0]) === 0 && stream.underruns === 0, "silence, and no underrun");
    const first = ear.frames;
    stream.push(samples.subarray(0, rate / 10));
    await until(() => stream.underruns === 1 && stream.buffered === 0, "it to run dry");
    await ear.next(0.1);
    const [again] = ear.heard(first);
    expectNear(lastSound(again) - onset(again), rate / 10, 50, "the frames heard");
  },

  async the_end_of_a_phrase_plays_out_whole() {
    const audio = await started();
    const stream = audio.createStream();
    const frames = audio.sampleRate / 10;
    // Without its end, a phrase that is shorter than the target would wait for more.
    stream.target = 5 * frames;
    audio.play(stream);
    stream.push(new Float32Array(frames).fill(0.25));
    stream.end();
    await until(() => stream.buffered === 0, "it to be played");
    await ear.next(0.2);
    const [heard] = ear.heard();
    expectNear(lastSound(heard, 0.05) - onset(heard, 0.05), frames, 0.04 * frames, "the frames heard");
    expect(stream.underruns === 0, "no underrun");
  },

  async a_group_is_ducked_while_another_has_sound() {
    const audio = await started();
    const [music, speech] = [audio.createGroup(), audio.createGroup()];
    hum(audio, { group: music, position: [-1, 0, 0] });
    music.duck(speech, { gain: 0.25, attack: 0.01, release: 0.01 });
    const [alone] = await ear.settled();
    const line = hum(audio, { group: speech, position: [1, 0, 0] });
    expectNear(decibels((await ear.settled())[0], alone), -12, 0.2, "the level under speech");
    line.pause();
    await ear.next(0.5);
    expectNear(decibels((await ear.settled())[0], alone), 0, 0.2, "the level after it");
    line.resume();
    music.duck(null);
    expectNear(decibels((await ear.settled())[0], alone), 0, 0.2, "the level with no ducking");
  },

  async a_wall_of_triangles_muffles_what_is_behind_it() {
    const audio = await openOffline({ geometry: true });
    const source = hum(audio, { position: [0, 0, -4] });
    const settled = () => left(audio, 1).subarray(24000);
    const inTheOpen = settled();
    const corners = [-90, -90, -2, 90, -90, -2, 90, 90, -2, -90, 90, -2];
    const indices = [0, 1, 2, 0, 2, 3];
    const inOrder = indices.flatMap((index) => corners.slice(3 * index, 3 * index + 3));
    for (const shape of [{ vertices: corners, indices }, { vertices: inOrder }]) {
      const wall = audio.createMesh(shape, { transmission: [0.1, 0.1, 0.1], absorption: [1, 1, 1] });
      expectNear(decibels(settled(), inTheOpen), -20, 1, "the level behind the wall");
      expectNear(source.heardGain[1], 0.1, 0.01, "the gain that it tells");
      wall.dispose();
      expectNear(decibels(settled(), inTheOpen), 0, 0.5, "the level without it");
    }
    await expectError(() => audio.createMesh({ vertices: corners, indices: [0, 1, 4] }), /4/);
    await expectError(() => audio.createMesh({ vertices: corners }), /not whole triangles/);
    await expectError(async () => (await openOffline()).createMesh({ vertices: inOrder }), /geometry: true/);
  },

  async floats_integers_and_files_sound_alike() {
    const floats = tone(500, 0.2, 48000);
    const renderOf = async (make) => {
      const audio = await openOffline();
      audio.play(await make(audio), { pitch: 0.9 });
      return left(audio, 0.2);
    };
    const wanted = await renderOf((audio) => audio.createSound(floats));
    const integers = Int16Array.from(floats, (sample) => Math.round(32768 * sample));
    for (const make of [(audio) => audio.createSound(integers), (audio) => audio.load(wav(floats, 48000))]) {
      const error = (await renderOf(make)).map((sample, frame) => sample - wanted[frame]);
      expect(decibels(error, wanted) < -70, `the same sound, not an error of ${decibels(error, wanted)} dB`);
    }
    await expectError(() => renderOf((audio) => audio.createSound([floats, integers])), /differ in type/);
  },

  async a_large_upload_does_not_break_what_plays() {
    const audio = await started();
    hum(audio);
    await ear.next(0.3);
    const first = ear.frames;
    const long = new Float32Array(8 << 20);
    long.set(tone(500, 1, audio.sampleRate), long.length - audio.sampleRate);
    const sound = audio.createSound(long);
    await audio.play(sound, { offset: sound.duration - 0.2, position: [1, 0, 0], gain: 0 }).ended;
    sound.dispose();
    expectUnbrokenTone(ear.heard(first)[0], 500, ear.rate);
  },

  async sources_move_pause_and_are_metered() {
    const audio = await started();
    const group = audio.createGroup();
    const source = hum(audio, { position: [-1, 0, 0], group });
    audio.readMeters();
    const [before] = await ear.settled();
    source.position = [2, 0, 0];
    expectNear(decibels((await ear.settled())[1], before), -6, 0.2, "the level at twice the distance");
    const meters = audio.readMeters();
    expect(meters.voices === 1 && meters.load < 0.9, `one voice, not ${JSON.stringify(meters)}`);
    expectNear(meters.peak, 0.25, 0.01, "the peak");

    audio.hrtf = true;
    const [far, near] = await ear.settled();
    expect(audio.hrtf && Math.abs(decibels(far, near) + 7) < 6, `a head's shadow, not ${decibels(far, near)} dB`);
    group.paused = true;
    expect(level((await ear.settled())[1]) < 1e-6, "silence");
    group.paused = false;
    const [, full] = await ear.settled();
    group.parent = audio.createGroup();
    group.parent.ramp("gain", 0.5, { duration: 0.05 });
    expectNear(decibels((await ear.settled())[1], full), -6, 0.2, "the level under a parent's ramp");
    group.parent = null;
    source.pause();
    expect(source.state === "paused" && level((await ear.settled())[1]) < 1e-6, "silence");
    source.resume();
    expectUnbrokenTone((await ear.settled())[1], 500, ear.rate);
    audio.close();
    await source.ended;
    await expectError(() => audio.createGroup(), /closed/);
  },

  async its_output_joins_the_graph_of_a_page() {
    const context = new AudioContext({ sampleRate: 32000 });
    const audio = await open({ context });
    audio.output.connect(new GainNode(context, { gain: 0.5 })).connect(context.destination);
    const samples = tone(500, 1, 32000);
    const buffer = new AudioBuffer({ length: 32000, sampleRate: 32000 });
    buffer.copyToChannel(samples, 0);
    audio.play(await audio.load(buffer), { loop: true, position: [1, 0, 0] });
    await ear.start();
    expectNear(decibels((await ear.settled())[1], samples), -6, 0.2, "the level");
    audio.close();
    await sleep(0.4);
    expect(context.state === "running", "the page's context to be left alone");
  },

  async bad_input_is_named_and_leaves_the_page_playing() {
    const audio = await started();
    const sound = await audio.load(URL.createObjectURL(wav(tone(500, 1, audio.sampleRate), audio.sampleRate)));
    const source = audio.play(sound, { loop: true });
    await ear.next(0.3);
    const first = ear.frames;
    await expectError(() => audio.load("missing.ogg"), /cannot fetch missing.ogg: HTTP 404/);
    await expectError(() => audio.load("package.html"), /cannot decode package.html/);
    await expectError(() => audio.createStream({ capacity: 1e6 }), /frames/);
    await expectError(() => audio.createSound([1, 2, 3].map(() => new Float32Array(9))), /channels, not 3/);
    await expectError(() => audio.createReverb("moon"), /"moon"/);
    await expectError(() => audio.createEffect("echo", { delay: 9 }), /9/);
    await expectError(() => audio.play(sound, { pitch: -1 }), /AL_PITCH -1.0 is below 0/);
    await expectError(() => audio.play(sound, { volume: 1 }), /no option "volume"/);
    const unplayed = audio.createSound(new Float32Array(9));
    await expectError(() => audio.play(unplayed, { at: -1 }), /is below 0/);
    unplayed.dispose();
    await expectError(() => Object.assign(source, { position: [1, Number.NaN, 0] }), /AL_POSITION/);
    await expectError(() => sound.dispose(), /in use/);
    await expectError(async () => (await openOffline()).play(sound), /not an object of this audio/);
    // A stream's memory is not touched until it is used, so this takes all the addresses and little else.
    await expectError(
      () => Array.from({ length: 99 }, () => audio.createStream({ capacity: 1000 })),
      /not enough memory/,
    );
    await ear.next(0.2);
    expectUnbrokenTone(ear.heard(first)[0], 500, ear.rate);
    source.stop();
    expect(level((await ear.settled())[0]) === 0, "it to go on obeying");
  },

  async a_browser_without_worklets_is_named_and_still_renders() {
    globalThis.AudioWorkletNode = undefined;
    const { error } = console;
    console.error = () => {};
    await expectError(open, /no audio worklets/);
    console.error = error;
    const audio = await openOffline();
    hum(audio);
    expectUnbrokenTone(left(audio, 0.2).subarray(1000), 500, 48000);
  },

  async the_microphone_can_be_played() {
    const audio = await started();
    const microphone = await audio.openMicrophone();
    const source = audio.play(microphone);
    await until(() => audio.readMeters().peak > 0.01, "the browser's test signal");
    source.stop();
    microphone.dispose();
  },

  async a_refused_microphone_is_named() {
    const audio = await started();
    hum(audio);
    await expectError(() => audio.openMicrophone(), /microphone was not given: .+/);
    expectUnbrokenTone((await ear.settled())[0], 500, ear.rate);
  },
});
