// The demo: joins the page's controls and meters to the world, and runs it.

import { type LiveAudio, open } from "ferral";
import { acceptWalls } from "./drawing.js";
import { centreOf, doors } from "./house.js";
import { Pieces } from "./pieces.js";
import { Plan } from "./plan.js";
import { type Emitter, World } from "./world.js";

/** In metres a second, and in radians a second. */
const WALKING_SPEED = 4;
const TURNING_SPEED = 2.5;

function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function show(id: string, text: string): void {
  element(id).textContent = text;
}

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Says over the map why nothing is heard, or for no `title` nothing. */
function announce(title?: string, detail = ""): void {
  const notice = element("waiting");
  notice.hidden = !title;
  for (const [index, text] of [title ?? "", detail].entries()) notice.children[index]?.replaceChildren(text);
}

function showState({ state }: LiveAudio): void {
  if (state === "suspended")
    announce("Click, tap or press a key to hear it", "The browser waits for that. Headphones are best.");
  else announce(state === "closed" ? "The browser has ended the sound" : undefined);
}

/** Has `apply` follow a control, from now on. */
function follow(id: string, apply: (control: HTMLInputElement) => void): void {
  const control = element<HTMLInputElement>(id);
  control.addEventListener("input", () => apply(control));
  apply(control);
}

function joinControls(audio: LiveAudio, world: World): void {
  follow("headphones", ({ checked }) => {
    audio.hrtf = checked;
  });
  follow("walls", ({ checked }) => {
    world.hasWalls = checked;
    element<HTMLButtonElement>("add-wall").disabled = !checked;
  });
  follow("facing", ({ valueAsNumber }) => {
    world.facing = (valueAsNumber * Math.PI) / 180;
  });
  follow("room", ({ value }) => world.setRoom(value));
  follow("crowd", ({ valueAsNumber }) => {
    world.setCrowd(valueAsNumber);
    show("crowd-text", `${valueAsNumber.toLocaleString("en")} people`);
  });
}

function addPiece(pieces: Pieces, emitter: Emitter): HTMLButtonElement {
  const { gain } = emitter.source;
  return pieces.addMovable(emitter.name, emitter, () => {
    emitter.source.gain = emitter.source.gain ? 0 : gain;
  });
}

/** The user's file takes the place of the one before. */
function acceptFiles(audio: LiveAudio, world: World, pieces: Pieces): void {
  let removeLast = () => {};
  const play = async (file: File | undefined) => {
    if (!file) return;
    try {
      const sound = await audio.load(file);
      removeLast();
      const emitter = world.add(file.name, "#f4f1a8", { x: 11, z: 4.5 }, sound);
      const button = addPiece(pieces, emitter);
      removeLast = () => {
        world.remove(emitter);
        pieces.remove(button);
      };
      show("problem", "");
    } catch (error) {
      show("problem", messageOf(error));
    }
  };
  follow("file", ({ files }) => play(files?.[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    play(event.dataTransfer?.files[0]);
  });
}

/** Returns what walks and turns the listener for some seconds, by the keys that are held. */
function followKeys(world: World): (seconds: number) => void {
  const held = new Set<string>();
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !(event.target instanceof HTMLSelectElement)) held.add(event.code);
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  const axis = (less: string, more: string) => Number(held.has(more)) - Number(held.has(less));
  return (seconds) => {
    const turn = axis("KeyQ", "KeyE");
    if (turn) {
      const angle = world.facing + turn * TURNING_SPEED * seconds;
      world.facing = Math.atan2(Math.sin(angle), Math.cos(angle));
      element<HTMLInputElement>("facing").valueAsNumber = (180 * world.facing) / Math.PI;
    }
    const ahead = axis("KeyS", "KeyW") * WALKING_SPEED * seconds;
    const aside = axis("KeyA", "KeyD") * WALKING_SPEED * seconds;
    const sin = Math.sin(world.facing);
    const cos = Math.cos(world.facing);
    world.walk(ahead * sin + aside * cos, aside * sin - ahead * cos);
  };
}

function showMeters(audio: LiveAudio, world: World): void {
  const { peak, load, voices } = audio.readMeters();
  const level = 20 * Math.log10(peak);
  element<HTMLMeterElement>("level").value = Math.max(level, -60);
  show("level-text", peak > 0 ? `${level.toFixed(0)} dB` : "silent");
  // The worklet's clock is coarse, so one reading is too.
  const meter = element<HTMLMeterElement>("load");
  meter.value += 0.15 * (load - meter.value);
  show("load-text", `${(100 * meter.value).toFixed(0)}% of a core`);
  show("voices", voices.toLocaleString("en"));
  const [, decay] = audio.listener.roomDecay;
  const ofWalls = decay > 0 ? `${decay.toFixed(1)} s` : "none";
  show("decay", element<HTMLSelectElement>("room").value ? "preset" : ofWalls);
  show("latency", `${(1000 * (audio.baseLatency + audio.outputLatency)).toFixed(0)} ms`);
  show("facing-text", `${((180 * world.facing) / Math.PI).toFixed(0)}°`);
}

async function start(): Promise<void> {
  const audio = await open({ geometry: true });
  const world = new World(audio);
  const plan = new Plan(element("plan"));
  const pieces = new Pieces(element("pieces"));
  pieces.addMovable("You", world.listener);
  for (const emitter of world.emitters) addPiece(pieces, emitter);
  for (const door of doors) {
    pieces.addSwitch(door.name, centreOf(door.gap), door.isOpen, () => {
      door.isOpen = !door.isOpen;
      return door.isOpen;
    });
  }
  joinControls(audio, world);
  acceptFiles(audio, world, pieces);
  acceptWalls(world, pieces, element("add-wall"));
  const walk = followKeys(world);
  audio.addEventListener("statechange", () => showState(audio));
  showState(audio);
  setInterval(() => showMeters(audio, world), 150);

  let last = performance.now();
  const onFrame = (now: number) => {
    // No step may be long enough to pass through a wall.
    const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.1);
    last = now;
    walk(seconds);
    world.update(seconds);
    pieces.update();
    plan.draw(world, now / 1000);
    requestAnimationFrame(onFrame);
  };
  onFrame(last);
}

start().catch((error) => announce("Ferral cannot play here", messageOf(error)));
