// The page's end of one worklet processor, with the AudioContext that it runs in.

import { resumeOnGestures } from "./autoplay.js";

/** Where a port's code comes from, and whom it tells of news. */
export interface PortOwner {
  workletUrl(): string | URL;
  mixerModule(): Promise<WebAssembly.Module>;
  /** A message has come, or the state has changed. */
  onNews(): void;
}

/** Long enough for the last block to fade out and be heard. */
const CLOSING_MILLISECONDS = 250;

/** The contexts that have the worklet's script, which can be added only once. */
const prepared = new WeakMap<BaseAudioContext, Promise<void>>();

export function describe(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

export class Port {
  /** Missing only if the port has failed from the start. */
  readonly context: AudioContext | undefined;
  /** Settles when the processor has started or the port has failed. It is never rejected. */
  readonly settled: Promise<void>;
  /** From the processor, oldest first. */
  readonly received: ArrayBuffer[] = [];
  node: AudioWorkletNode | undefined;
  /** Why it has stopped for good. */
  failure: string | undefined;

  private readonly unsent: ArrayBuffer[] = [];
  private readonly cleanUps: (() => void)[] = [];
  private settle = () => {};
  private hasStarted = false;
  private isClosed = false;

  /** With a `shared` context, an output is left unconnected, and the context is left open at the end. */
  constructor(
    private readonly owner: PortOwner,
    private readonly isInput: boolean,
    private readonly shared?: AudioContext,
  ) {
    this.settled = new Promise((resolve) => {
      this.settle = resolve;
    });
    try {
      this.context = this.openContext();
      this.start(this.context).catch((error) => this.fail(describe(error)));
    } catch (error) {
      this.fail(describe(error));
    }
  }

  get isRunning(): boolean {
    return this.hasStarted && this.context?.state === "running";
  }

  private openContext(): AudioContext {
    if (typeof AudioWorkletNode === "undefined") {
      const isInsecure = globalThis.isSecureContext === false;
      throw new Error(
        `this browser has no audio worklets${isInsecure ? " on a page that is not HTTPS or localhost" : ""}`,
      );
    }
    const context = this.shared ?? new AudioContext();
    const onChange = () => {
      if (context.state === "closed") this.fail("its AudioContext was closed");
      this.node?.port.postMessage(context.state === "running");
      this.owner.onNews();
    };
    context.addEventListener("statechange", onChange);
    this.cleanUps.push(() => context.removeEventListener("statechange", onChange), resumeOnGestures(context));
    return context;
  }

  private async start(context: AudioContext): Promise<void> {
    const script = prepared.get(context) ?? context.audioWorklet.addModule(this.owner.workletUrl());
    prepared.set(context, script);
    const loaded = script.catch((error) => {
      throw new Error(`the audio worklet did not load: ${describe(error)}`);
    });
    const node = this.isInput ? await this.makeRecorder(context, loaded) : await this.makeMixer(context, loaded);
    this.node = node;
    node.onprocessorerror = (event) =>
      this.fail(`the audio worklet has failed: ${event.message ?? "no cause is known"}`);
    node.port.onmessage = ({ data }: MessageEvent<ArrayBuffer | string | true>) => this.receive(data);
    node.port.postMessage(context.state === "running");
    for (const message of this.unsent.splice(0)) this.send(message);
    if (this.isClosed) this.release();
  }

  private async makeMixer(context: AudioContext, loaded: Promise<void>): Promise<AudioWorkletNode> {
    const [module] = await Promise.all([this.owner.mixerModule(), loaded]);
    const options = { numberOfInputs: 0, outputChannelCount: [2], processorOptions: [module] };
    const node = new AudioWorkletNode(context, "ferral-mixer", options);
    if (!this.shared) node.connect(context.destination);
    return node;
  }

  private async makeRecorder(context: AudioContext, loaded: Promise<void>): Promise<AudioWorkletNode> {
    await loaded;
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
      throw new Error(`the microphone was not given: ${describe(error)}`);
    });
    for (const track of stream.getTracks()) {
      track.onended = () => this.fail("the microphone has gone");
      this.cleanUps.push(() => track.stop());
    }
    const options: AudioWorkletNodeOptions = { numberOfOutputs: 0, channelCount: 2, channelCountMode: "explicit" };
    const node = new AudioWorkletNode(context, "ferral-recorder", options);
    const microphone = context.createMediaStreamSource(stream);
    microphone.connect(node);
    this.cleanUps.push(() => microphone.disconnect());
    // A page that records may play without a gesture.
    context.resume().catch(() => {});
    return node;
  }

  private receive(message: ArrayBuffer | string | true): void {
    if (this.isClosed) return;
    if (message === true) {
      this.hasStarted = true;
      this.settle();
    } else if (typeof message === "string") {
      console.error(`Ferral: ${message}`);
    } else {
      this.received.push(message);
    }
    this.owner.onNews();
    if (message instanceof ArrayBuffer && !this.isInput) this.node?.port.postMessage(0);
  }

  private fail(cause: string): void {
    this.failure ??= cause;
    this.settle();
    // It may be that the library is opening this port just now.
    queueMicrotask(() => this.owner.onNews());
  }

  send(message: ArrayBuffer): void {
    if (this.failure !== undefined) return;
    if (this.node) this.node.port.postMessage(message, [message]);
    else this.unsent.push(message);
  }

  close(): void {
    this.isClosed = true;
    this.release();
  }

  /** This runs again if the processor starts after the port was closed. */
  private release(): void {
    const { node, context, shared } = this;
    node?.port.postMessage(null);
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    setTimeout(() => {
      node?.disconnect();
      if (!shared) context?.close().catch(() => {});
    }, CLOSING_MILLISECONDS);
  }
}
