// The builds of game/game.c. The address names one after its ?.

import {
  Ear,
  expect,
  expectNear,
  expectUnbrokenTone,
  lastSound,
  level,
  onset,
  run,
  sleep,
  stall,
  until,
} from "./harness.js";

const ear = new Ear();

const game = await new Promise((resolve) => {
  globalThis.Module = { postRun: [() => resolve(globalThis.Module)] };
  document.head.append(Object.assign(document.createElement("script"), { src: `${location.search.slice(1)}/game.js` }));
});

async function expectSeamlessQueue(eachFrame) {
  expect(!game._was_told_that_it_runs(), "it to wait for a gesture");
  await ear.start();
  while (ear.frames < 3 * ear.rate) {
    eachFrame();
    await sleep(0.016);
  }
  const [heard] = ear.heard();
  expect(onset(heard) < 500, "it to start with the first frames");
  expectUnbrokenTone(heard.subarray(1000), 500, ear.rate);
  expect(game._was_told_that_it_runs() && game._buffers_completed() > 20 && !game._has_error(), "events, and no error");
}

run({
  async a_queue_is_seamless() {
    game._start_queue();
    await expectSeamlessQueue(game._refill_queue);
    await until(() => !game._is_playing(), "a queue that is not refilled to stop");
  },

  async threads_take_turns() {
    await expectSeamlessQueue(() => expect(game._is_playing(), "it to play on"));
  },

  async efx_has_a_reverb() {
    await ear.start();
    game._play_long_sound_in_a_room();
    await until(() => !game._is_playing(), "the sound to end");
    expect(level((await ear.settled())[0]) > 1e-3 && !game._has_error(), "a tail");
  },

  async a_streamed_file_loops_through_a_stall() {
    game._stream_file();
    await ear.start();
    await ear.next(2);
    stall(2);
    // Firefox tells the time late after a stall, so the ear may take a while to catch up.
    await until(() => ear.frames > 4.1 * ear.rate, "all that was played in the stall");
    await ear.next(0.1);
    game._end_loop();
    const laps = Math.ceil(ear.frames / ear.rate);
    await until(() => !game._is_playing(), "it to end with its lap");
    await ear.next(0.1);
    const [heard] = ear.heard();
    const seconds = lastSound(heard, 0.01) / ear.rate;
    expectNear(seconds, seconds > laps + 0.5 ? laps + 1 : laps, 0.02, "the seconds heard");
    expectUnbrokenTone(heard.subarray(1000, lastSound(heard) - 1000), 500, ear.rate);
  },

  async a_write_to_a_playing_buffer_is_heard_and_tapped() {
    game._loop_silence();
    await ear.start();
    expect(level((await ear.settled())[0]) === 0 && game._tapped_peak() === 0, "silence");
    game._rewrite_buffer();
    expectUnbrokenTone((await ear.settled())[0], 500, ear.rate);
    await until(() => game._tapped_peak() > 0.1, "the tone in the tap");
  },

  async a_source_has_the_resampler_that_it_chooses() {
    game._loop_silence();
    game._rewrite_buffer();
    game._slow_down_with_nearest();
    await ear.start();
    const [heard] = await ear.settled();
    const repeats = heard.filter((sample, frame) => sample !== 0 && sample === heard[frame - 1]).length;
    expect(repeats > 0.7 * heard.length, `steps of four frames, not ${repeats} repeats in ${heard.length}`);
  },

  async it_records() {
    await ear.start();
    game._start_recording();
    await until(() => game._recorded_peak() > 0.01, "the browser's test signal");
  },

  async refused_capture_disconnects() {
    await ear.start();
    game._start_recording();
    await until(() => game._recorded_peak() < 0, "the device to be disconnected");
  },
});
