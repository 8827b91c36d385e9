// The audio worklet: a processor that runs Ferral's mixer, and one that records. `port.ts` has their other end.
//
// An Emscripten program may be minified apart from this script, so messages have no named fields.

interface MixerExports {
  memory: WebAssembly.Memory;
  ferral_allocate(size: number): number;
  ferral_free(pointer: number, size: number): void;
  ferral_worklet_new(rate: number): number;
  ferral_worklet_apply(worklet: number, bytes: number, length: number): number;
  ferral_worklet_pause(worklet: number): void;
  ferral_worklet_render(worklet: number, frames: number): number;
  ferral_worklet_report(worklet: number, busyMilliseconds: number): number;
  ferral_worklet_report_bytes(worklet: number): number;
}

/** Updates; or whether the browser lets the context run; or 0, for "the last report was taken"; or null, to end. */
type MixerMessage = ArrayBuffer | boolean | 0 | null;

/** The bytes of updates that are applied between two blocks: about a tenth of a block's time. */
const BYTES_A_BLOCK = 256 << 10;

class MixerProcessor extends AudioWorkletProcessor {
  private readonly wasm: MixerExports;
  private readonly worklet: number;
  private readonly waiting: ArrayBuffer[] = [];
  private allowance = BYTES_A_BLOCK;
  private isContextRunning = false;
  private isPlaying = false;
  private isClosing = false;
  /** Only one report is on its way at a time, so that a page that stalls does not come back to a pile of them. */
  private isReportOut = false;
  private busyMilliseconds = 0;
  private heap = new Float32Array(0);

  constructor(options: { processorOptions: [WebAssembly.Module] }) {
    super();
    const [module] = options.processorOptions;
    // The module may also hold the page's half of the library, whose imports are never called here.
    const env: WebAssembly.ModuleImports = {};
    for (const { name } of WebAssembly.Module.imports(module)) env[name] = () => 0;
    env.ferral_page_log = (_: number, text: number, length: number) => {
      // A worklet has no TextDecoder, and the mixer's few messages are plain ASCII.
      this.port.postMessage(String.fromCharCode(...new Uint8Array(this.wasm.memory.buffer, text >>> 0, length)));
    };
    this.wasm = new WebAssembly.Instance(module, { env }).exports as unknown as MixerExports;
    this.worklet = this.wasm.ferral_worklet_new(sampleRate);
    this.port.onmessage = ({ data }: MessageEvent<MixerMessage>) => this.receive(data);
    this.port.postMessage(true);
  }

  private receive(message: MixerMessage): void {
    if (message === 0) {
      this.isReportOut = false;
      this.report();
    } else if (message === null) {
      this.isClosing = true;
    } else if (typeof message === "boolean") {
      this.isContextRunning = message;
    } else {
      this.waiting.push(message);
    }
    this.applyWaiting();
  }

  /** While sound is being made, a long upload is spread over many blocks. */
  private applyWaiting(): void {
    while (this.allowance > 0 || !(this.isPlaying && this.isContextRunning)) {
      const updates = this.waiting[0];
      if (!updates) return;
      const size = updates.byteLength;
      const pointer = this.wasm.ferral_allocate(size) >>> 0;
      if (!pointer) return;
      this.waiting.shift();
      new Uint8Array(this.wasm.memory.buffer, pointer, size).set(new Uint8Array(updates));
      this.isPlaying = this.wasm.ferral_worklet_apply(this.worklet, pointer, size) !== 0;
      this.wasm.ferral_free(pointer, size);
      this.allowance -= size;
    }
  }

  private report(): void {
    const length = this.isReportOut ? 0 : this.wasm.ferral_worklet_report(this.worklet, this.busyMilliseconds);
    if (length === 0) return;
    const start = this.wasm.ferral_worklet_report_bytes(this.worklet) >>> 0;
    const report = this.wasm.memory.buffer.slice(start, start + length);
    this.port.postMessage(report, [report]);
    this.isReportOut = true;
    this.busyMilliseconds = 0;
  }

  process(_inputs: Float32Array[][], [output]: Float32Array[][]): boolean {
    const [left, right] = output ?? [];
    if (!left || !right) return !this.isClosing;
    // A worklet has no finer clock. Its ticks fall at random within the blocks, so their sum is right.
    const began = Date.now();
    this.allowance = BYTES_A_BLOCK;
    this.applyWaiting();
    if (this.isClosing) this.wasm.ferral_worklet_pause(this.worklet);

    const start = this.wasm.ferral_worklet_render(this.worklet, left.length) >>> 2;
    // A view is emptied when the memory grows.
    if (this.heap.length === 0) this.heap = new Float32Array(this.wasm.memory.buffer);
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = this.heap[start + 2 * frame] ?? 0;
      right[frame] = this.heap[start + 2 * frame + 1] ?? 0;
    }
    this.busyMilliseconds += Math.max(0, Date.now() - began);
    this.report();
    return !this.isClosing;
  }
}

/** Sends the page its input as interleaved stereo. */
class RecorderProcessor extends AudioWorkletProcessor {
  private isClosing = false;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<MixerMessage>) => {
      this.isClosing ||= data === null;
    };
    this.port.postMessage(true);
  }

  process([input]: Float32Array[][]): boolean {
    const [left, right] = input ?? [];
    if (left && right) {
      const frames = new Float32Array(2 * left.length);
      for (let frame = 0; frame < left.length; frame++) {
        frames[2 * frame] = left[frame] ?? 0;
        frames[2 * frame + 1] = right[frame] ?? 0;
      }
      this.port.postMessage(frames.buffer, [frames.buffer]);
    }
    return !this.isClosing;
  }
}

registerProcessor("ferral-mixer", MixerProcessor);
registerProcessor("ferral-recorder", RecorderProcessor);
