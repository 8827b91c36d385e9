// The demo's sounds are made here, so that it has no files to fetch. Each loops without a seam.

export const RATE = 32000;

const TAU = 2 * Math.PI;

let seed = 1;

/** From 0 to 1, in the same sequence on every visit. */
export function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** Adds a note to a loop. What rings past the end comes in again at the start. */
function add(loop: Float32Array, start: number, seconds: number, wave: (time: number) => number): void {
  const first = Math.round(start * RATE);
  for (let frame = 0; frame < seconds * RATE; frame++) {
    const time = frame / RATE;
    const edges = Math.min(1, time / 0.002, (seconds - time) / 0.02);
    const index = (first + frame) % loop.length;
    loop[index] = (loop[index] ?? 0) + edges * wave(time);
  }
}

const silence = (seconds: number) => new Float32Array(Math.round(seconds * RATE));
const partial = (hz: number, decay: number, time: number) => Math.sin(TAU * hz * time) * Math.exp(-decay * time);
const BEAT = 0.3;

export function musicBox(): Float32Array {
  const loop = silence(32 * BEAT);
  const chords = [
    [0, 7, 12, 16],
    [-3, 4, 12, 16],
    [-7, 5, 9, 17],
    [-5, 7, 11, 14],
  ];
  for (let step = 0; step < 32; step++) {
    const semitones = chords[step >> 3]?.[[0, 1, 2, 3, 2, 3, 1, 2][step % 8] ?? 0] ?? 0;
    const hz = 523.25 * 2 ** (semitones / 12);
    add(loop, step * BEAT, 1.2, (time) => 0.3 * partial(hz, 4, time) + 0.1 * partial(4 * hz, 14, time));
  }
  return loop;
}

export function drums(): Float32Array {
  const loop = silence(8 * BEAT);
  const noise = (decay: number, time: number) => (2 * random() - 1) * Math.exp(-decay * time);
  for (const beat of [0, 3, 4.5]) add(loop, beat * BEAT, 0.3, (time) => 0.6 * partial(130 - 150 * time, 14, time));
  for (const beat of [2, 6])
    add(loop, beat * BEAT, 0.2, (time) => 0.3 * noise(28, time) + 0.2 * partial(210, 30, time));
  for (let beat = 0; beat < 8; beat++) add(loop, beat * BEAT, 0.06, (time) => 0.12 * noise(90, time));
  return loop;
}

export function drips(): Float32Array {
  const loop = silence(7);
  for (let drip = 0; drip < 18; drip++) {
    const hz = 600 + 900 * random();
    add(loop, 7 * random(), 0.12, (time) => 0.4 * partial(hz * (1 + 6 * time), 45, time));
  }
  return loop;
}

export function bird(): Float32Array {
  const loop = silence(6.5);
  for (const phrase of [0, 2.1, 4.6]) {
    const hz = 2400 + 900 * random();
    const sweep = 9000 * (random() - 0.4);
    for (let chirp = 0; chirp < 5; chirp++) {
      const wave = (time: number) =>
        0.3 * Math.sin((Math.PI * time) / 0.08) * Math.sin(TAU * (hz + sweep * time) * time);
      add(loop, phrase + 0.12 * chirp, 0.08, wave);
    }
  }
  return loop;
}

/** Someone talking, with no words: a buzz whose harmonics are shaped by the two formants of a vowel. */
export function murmur(): Float32Array {
  const loop = silence(4);
  for (let start = 0; start < 3.4; start += 0.17 + 0.25 * random()) {
    const hz = 125 + 45 * random();
    const glide = 120 * (random() - 0.6);
    const formants = [300 + 450 * random(), 900 + 1300 * random()];
    const gainAt = (at: number) => formants.reduce((sum, formant) => sum + 1 / (1 + ((at - formant) / 110) ** 2), 0);
    const gains = Array.from({ length: 16 }, (_, index) => gainAt(hz * (index + 1)) / (2 + index));
    add(loop, start, 0.18, (time) => {
      const phase = TAU * (hz + glide * time) * time;
      const buzz = gains.reduce((sum, gain, index) => sum + gain * Math.sin(phase * (index + 1)), 0);
      return 0.8 * Math.sin((Math.PI * time) / 0.18) * buzz;
    });
  }
  return loop;
}
