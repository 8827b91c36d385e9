// What the library asks of a page: a clock, turns of the event loop, and ports to worklets. It holds no rule of the
// API. `crates/ferral-io/src/os/page` declares these functions, and the npm package and the Emscripten port share them.

import { Port, type PortOwner } from "./port.js";

/** The instance of the library that a driver serves. */
export interface Library extends Omit<PortOwner, "onNews"> {
  /** All of its memory, as it is now. */
  heap(): Uint8Array;
  takeTurn(): void;
}

enum PortState {
  Suspended,
  Running,
  Failed,
}

/**
 * Firefox on Linux asks PulseAudio for `outputLatency` under a lock that its audio thread needs. If that thread is at
 * work just then, the two wait for each other, and the page hangs for good.
 */
const MAY_READ_OUTPUT_LATENCY = !/X11.*Firefox/.test(globalThis.navigator?.userAgent);

export class Driver implements PortOwner {
  /** The context for the next port to use, in place of one of its own. */
  sharedContext: AudioContext | undefined;
  newestPort: Port | undefined;

  private readonly ports = new Map<number, Port>();
  private lastId = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private timerDue = Number.POSITIVE_INFINITY;

  constructor(private readonly library: Library) {}

  workletUrl(): string | URL {
    return this.library.workletUrl();
  }

  mixerModule(): Promise<WebAssembly.Module> {
    return this.library.mixerModule();
  }

  onNews(): void {
    this.library.takeTurn();
  }

  wake(delay: number): void {
    const due = performance.now() + delay;
    if (delay === 0) {
      queueMicrotask(() => this.library.takeTurn());
    } else if (due < this.timerDue) {
      clearTimeout(this.timer);
      this.timerDue = due;
      this.timer = setTimeout(() => {
        this.timerDue = Number.POSITIVE_INFINITY;
        this.library.takeTurn();
      }, delay);
    }
  }

  /** A copy of some of the library's memory, which unlike that is never shared between threads. */
  copy(pointer: number, length: number): Uint8Array<ArrayBuffer> {
    return this.library.heap().slice(pointer >>> 0, (pointer >>> 0) + length);
  }

  text(pointer: number, length: number): string {
    return new TextDecoder().decode(this.copy(pointer, length));
  }

  open(isInput: number): number {
    this.newestPort = new Port(this, isInput !== 0, this.sharedContext);
    this.ports.set(++this.lastId, this.newestPort);
    return this.lastId;
  }

  close(id: number): void {
    this.ports.get(id)?.close();
    this.ports.delete(id);
  }

  state(id: number): PortState {
    const port = this.ports.get(id);
    if (!port || port.failure !== undefined) return PortState.Failed;
    return port.isRunning ? PortState.Running : PortState.Suspended;
  }

  rate(id: number): number {
    return this.ports.get(id)?.context?.sampleRate ?? 0;
  }

  latency(id: number, isWhole: number): number {
    const context = this.ports.get(id)?.context;
    // Not every browser has both.
    return (context?.baseLatency ?? 0) + (isWhole && MAY_READ_OUTPUT_LATENCY ? (context?.outputLatency ?? 0) : 0);
  }

  failure(id: number, text: number, room: number): number {
    const bytes = new TextEncoder().encode(this.ports.get(id)?.failure).subarray(0, room);
    this.library.heap().set(bytes, text >>> 0);
    return bytes.length;
  }

  send(id: number, bytes: number, length: number): void {
    this.ports.get(id)?.send(this.copy(bytes, length).buffer);
  }

  waiting(id: number): number {
    return this.ports.get(id)?.received[0]?.byteLength ?? 0;
  }

  receive(id: number, bytes: number): void {
    const message = this.ports.get(id)?.received.shift();
    if (message) this.library.heap().set(new Uint8Array(message), bytes >>> 0);
  }
}
