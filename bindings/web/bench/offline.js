// Renders 256 voices offline: on Ferral while they move, and on the browser's own nodes while they stand still.
// run.js gives it `cpuSeconds`, the processor time that the page's process has taken.

import { openOffline } from "./ferral/index.js";
import { level } from "./harness.js";

const RATE = 48000;
const VOICES = 256;
const BLOCK = 128;
/** The processor time comes in steps of 10 ms, so each has to take about a second of it. */
const FERRAL_SECONDS = 32;
const NODES_SECONDS = 4;
/** A game moves its sounds once for each picture, which is about every sixth block. */
const BLOCKS_A_MOVE = 6;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/**
 * A second of 44.1 kHz 16-bit mono each, so that every voice is resampled. They are dull, so that any resampler keeps
 * their level.
 */
const sounds = Array.from({ length: 16 }, () => {
  let last = 0;
  return Int16Array.from({ length: 44100 }, () => (last = 0.9 * last + 655 * (random() - 0.5)));
});
const floatSounds = sounds.map((samples) => Float32Array.from(samples, (sample) => sample / 32768));
const voices = Array.from({ length: VOICES }, (_, index) => ({
  sound: index % sounds.length,
  pitch: 0.8 + 0.4 * random(),
  angle: 2 * Math.PI * random(),
  distance: 2 + 8 * random(),
}));
const placeOf = ({ angle, distance }, seconds) => [
  distance * Math.sin(angle + seconds),
  0,
  distance * Math.cos(angle + seconds),
];

/** Where the voices are at each move of one lap. Working that out is the game's business, so it is not timed. */
const moves = Array.from({ length: Math.round((2 * Math.PI * RATE) / BLOCK / BLOCKS_A_MOVE) }, (_, move) =>
  voices.map((voice) => placeOf(voice, (move * BLOCKS_A_MOVE * BLOCK) / RATE)),
);

async function onFerral({ hrtf, reverb, floats }) {
  const audio = await openOffline({ hrtf, sampleRate: RATE });
  const buffers = (floats ? floatSounds : sounds).map((samples) => audio.createSound(samples, 44100));
  const wet = reverb ? { effect: audio.createReverb(), filter: { treble: 0.5 } } : {};
  const sources = voices.map(({ sound, pitch }) => audio.play(buffers[sound], { loop: true, pitch, ...wet }));
  const left = new Float32Array(FERRAL_SECONDS * RATE);
  const right = new Float32Array(BLOCK);
  const began = await cpuSeconds();
  for (let block = 0; block < left.length / BLOCK; block++) {
    if (block % BLOCKS_A_MOVE === 0) {
      const places = moves[(block / BLOCKS_A_MOVE) % moves.length];
      for (let index = 0; index < VOICES; index++) sources[index].position = places[index];
    }
    audio.renderInto(left.subarray(block * BLOCK, (block + 1) * BLOCK), right);
  }
  const seconds = (await cpuSeconds()) - began;
  audio.close();
  return { seconds, left };
}

async function onNodes({ hrtf, reverb }) {
  const context = new OfflineAudioContext(2, NODES_SECONDS * RATE, RATE);
  const bufferOf = (channels, sampleRate) => {
    const buffer = new AudioBuffer({ length: channels[0].length, numberOfChannels: channels.length, sampleRate });
    for (const [index, samples] of channels.entries()) buffer.copyToChannel(samples, index);
    return buffer;
  };
  const buffers = floatSounds.map((samples) => bufferOf([samples], 44100));
  // As long as the generic reverb's decay, and about as loud.
  const tail = () =>
    Float32Array.from({ length: 1.5 * RATE }, (_, frame) => 0.06 * (random() - 0.5) * 10 ** ((-2 * frame) / RATE));
  const room =
    reverb && new ConvolverNode(context, { buffer: bufferOf([tail(), tail()], RATE), disableNormalization: true });
  if (room) room.connect(context.destination);
  for (const voice of voices) {
    const [positionX, positionY, positionZ] = placeOf(voice, 0);
    const panner = new PannerNode(context, {
      panningModel: hrtf ? "HRTF" : "equalpower",
      positionX,
      positionY,
      positionZ,
    });
    const source = new AudioBufferSourceNode(context, {
      buffer: buffers[voice.sound],
      loop: true,
      playbackRate: voice.pitch,
    });
    const filtered = room
      ? source.connect(new BiquadFilterNode(context, { type: "highshelf", frequency: 5000, gain: -6 }))
      : source;
    filtered.connect(panner).connect(context.destination);
    if (room) panner.connect(room);
    source.start();
  }
  const began = await cpuSeconds();
  const rendered = await context.startRendering();
  return { seconds: (await cpuSeconds()) - began, left: rendered.getChannelData(0) };
}

/** For each of the two, the least milliseconds that a second of sound took, and its level in decibels. */
async function compare(scene, runs) {
  const rows = [onFerral, onNodes].map((render) => ({ render, milliseconds: Number.POSITIVE_INFINITY }));
  // One more than was asked for, since the first is spent compiling.
  for (let round = 0; round <= runs; round++) {
    for (const row of rows) {
      const { seconds, left } = await row.render(scene);
      row.milliseconds = Math.min(row.milliseconds, (1000 * seconds * RATE) / left.length);
      row.decibels = 20 * Math.log10(level(left));
    }
  }
  return rows;
}

globalThis.compare = compare;
