// What a test has in its page: an ear on all that is played, a user to ask for gestures, and measures of sound.

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export function expect(condition, what) {
  if (!condition) throw new Error(`expected ${what}`);
}

export function expectNear(value, wanted, tolerance, what) {
  expect(Math.abs(value - wanted) <= tolerance, `${what} to be ${wanted} within ${tolerance}, not ${value}`);
}

export async function expectError(work, pattern) {
  const error = await (async () => void (await work()))().catch((thrown) => thrown);
  expect(error?.name === "FerralError" && pattern.test(error.message), `an error like ${pattern}, not ${error}`);
}

export async function until(condition, what) {
  const deadline = performance.now() + 30_000;
  while (!condition()) {
    expect(performance.now() < deadline, what);
    await sleep(0.005);
  }
}

/** For two readings that come by different messages, and so disagree for a moment after the page was held up. */
export const untilNear = (read, wanted, tolerance, what) =>
  until(() => Math.abs(read() - wanted()) <= tolerance, `${what} to come within ${tolerance}`);

/** Has the user "click", "tap" with a finger, or press the key of this name. */
export const ask = (action) => console.log(`please: ${action}`);

/** Keeps the page's thread busy. */
export function stall(seconds) {
  const end = performance.now() + 1000 * seconds;
  while (performance.now() < end);
}

/** Runs the test that the address names after its #, and tells its outcome. */
export async function run(tests) {
  try {
    console.log(`result: ${JSON.stringify((await tests[location.hash.slice(1)]()) ?? null)}`);
  } catch (error) {
    console.log(`failure: ${error}\n${error.stack}`);
  }
}

const EAR_SCRIPT = `registerProcessor("ear", class extends AudioWorkletProcessor {
  process([[left = new Float32Array(128), right = left]]) {
    this.port.postMessage([left, right]);
    return true;
  }
});`;

/** Hears all that is connected to the destination of the page's first context, from that context's first frame on. */
export class Ear {
  blocks = [];

  constructor() {
    const ear = this;
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target, ...rest) {
      if (target instanceof AudioDestinationNode) {
        ear.context ??= this.context;
        ear.node ??= ear.makeNode();
        if (ear.context === this.context) ear.node.then((node) => connect.call(this, node));
      }
      return connect.call(this, target, ...rest);
    };
  }

  async makeNode() {
    await this.context.audioWorklet.addModule(URL.createObjectURL(new Blob([EAR_SCRIPT], { type: "text/javascript" })));
    const node = new AudioWorkletNode(this.context, "ear", { numberOfOutputs: 0 });
    node.port.onmessage = ({ data }) => this.blocks.push(data);
    return node;
  }

  get rate() {
    return this.context.sampleRate;
  }

  get frames() {
    return 128 * this.blocks.length;
  }

  /** Gives the first gesture, once nothing can be missed. */
  async start(action = "click") {
    await until(() => this.node, "something to be connected");
    await this.node;
    await sleep(0.3);
    ask(action);
    await until(() => this.frames > 0, "the gesture to start the context");
  }

  /** The left and the right of all that has been heard, from a frame on. */
  heard(first = 0) {
    return [0, 1].map((channel) => {
      const samples = new Float32Array(this.frames);
      for (const [index, block] of this.blocks.entries()) samples.set(block[channel], 128 * index);
      return samples.subarray(first);
    });
  }

  /** Waits for so many more seconds of sound, and gives those. */
  async next(seconds) {
    // On a busy machine, blocks that were played a while ago may still be on their way here.
    const first = Math.max(this.frames, Math.round(this.context.currentTime * this.rate));
    await until(() => this.frames >= first + seconds * this.rate, "the context to run");
    return this.heard(first);
  }

  /** Lets changes take effect, and gives the sound after that. */
  async settled(seconds = 0.2) {
    await this.next(0.3);
    return this.next(seconds);
  }
}

export function tone(hz, seconds, rate, amplitude = 0.25) {
  const sample = (_, frame) => amplitude * Math.sin((2 * Math.PI * hz * frame) / rate);
  return Float32Array.from({ length: Math.round(seconds * rate) }, sample);
}

export const level = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);

export const decibels = (samples, reference) => 20 * Math.log10(level(samples) / level(reference));

export const onset = (samples, threshold = 1e-4) => samples.findIndex((sample) => Math.abs(sample) > threshold);

export const lastSound = (samples, threshold = 1e-4) => samples.findLastIndex((sample) => Math.abs(sample) > threshold);

/** Each sample of a tone follows from the two before it, so any gap, repeat or click shows. */
export function expectUnbrokenTone(samples, hz, rate) {
  expect(level(samples) > 0.05, `a tone, not a level of ${level(samples)}`);
  const factor = 2 * Math.cos((2 * Math.PI * hz) / rate);
  for (let frame = 2; frame < samples.length; frame++) {
    const error = samples[frame] - factor * samples[frame - 1] + samples[frame - 2];
    if (Math.abs(error) > 1e-3)
      expect(false, `no break in the tone, but frame ${frame} of ${samples.length} is off by ${error}`);
  }
}

/** The bytes of a mono WAV file. */
export function wav(samples, rate) {
  const text = (letters) => new TextEncoder().encode(letters);
  const size = 2 * samples.length;
  const format = Uint32Array.of(16, 0x10001, rate, 2 * rate, 0x100002);
  const data = Int16Array.from(samples, (sample) => 32767 * sample);
  return new Blob([
    text("RIFF"),
    Uint32Array.of(36 + size),
    text("WAVEfmt "),
    format,
    text("data"),
    Uint32Array.of(size),
    data,
  ]);
}
