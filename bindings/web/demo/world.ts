// What is heard: the listener, the sounds, the crowd and the house. This is all of the demo that calls Ferral.

import type { Effect, Group, LiveAudio, Sound, Source } from "ferral";
import {
  contains,
  DEPTH,
  type DrawnWall,
  distanceTo,
  doors,
  EAR_HEIGHT,
  GARDEN,
  HALF_WALL,
  House,
  type Point,
  WALLS,
  WIDTH,
} from "./house.js";
import { bird, drips, drums, murmur, musicBox, RATE, random } from "./sounds.js";

export interface Emitter extends Point {
  name: string;
  colour: string;
  source: Source;
}

interface Walker extends Point {
  heading: number;
  source: Source;
}

/** In metres a second, and in swings a second. */
const STROLL = 0.5;
const DOOR_SPEED = 2.5;

/** The metres that the listener keeps from a wall. */
const ELBOW_ROOM = 0.25;

const inSpace = ({ x, z }: Point) => [x, EAR_HEIGHT, z] as const;

export class World {
  readonly listener: Point = { x: 9.5, z: 7.5 };
  readonly emitters: Emitter[] = [];
  readonly crowd: Walker[] = [];
  readonly drawnWalls = new Set<DrawnWall>();
  /** In radians, clockwise from the top of the map. */
  facing = 0;

  private house: House | undefined;
  private reverb: Effect | null = null;
  private readonly voices: Sound[];
  private readonly crowdGroup: Group;

  constructor(private readonly audio: LiveAudio) {
    const sound = (samples: Float32Array) => audio.createSound(samples, RATE);
    this.hasWalls = true;
    this.update(0);
    audio.together(() => {
      this.add("Music box", "#ff8fb3", { x: 20, z: 5 }, sound(musicBox()));
      this.add("Drums", "#ffc857", { x: 4.5, z: 4.5 }, sound(drums()));
      this.add("Tap", "#5cc8ff", { x: 20, z: 9.8 }, sound(drips()));
      this.add("Bird", "#8fe388", { x: 2.5, z: 15.5 }, sound(bird()));
    });
    this.voices = Array.from({ length: 4 }, () => sound(murmur()));
    this.crowdGroup = audio.createGroup();
  }

  add(name: string, colour: string, place: Point, sound: Sound): Emitter {
    const options = { position: inSpace(place), loop: true, spatialize: true, effect: this.reverb, gain: 0.8 };
    const emitter = { name, colour, ...place, source: this.audio.play(sound, { ...options, referenceDistance: 1.5 }) };
    this.emitters.push(emitter);
    return emitter;
  }

  remove(emitter: Emitter): void {
    emitter.source.stop();
    this.emitters.splice(this.emitters.indexOf(emitter), 1);
  }

  get hasWalls(): boolean {
    return this.house !== undefined;
  }

  set hasWalls(value: boolean) {
    this.house?.dispose();
    this.house = value ? new House(this.audio) : undefined;
  }

  /** One of the standard reverbs; or for "" the one that the walls make. */
  setRoom(preset: string): void {
    const old = this.reverb;
    this.reverb = preset ? this.audio.createReverb(preset) : null;
    for (const { source } of [...this.emitters, ...this.crowd]) source.effect = this.reverb;
    old?.dispose();
    this.audio.listener.roomGain = preset ? 0 : 0.6;
  }

  setCrowd(count: number): void {
    for (const walker of this.crowd.splice(count)) walker.source.stop();
    this.audio.together(() => {
      while (this.crowd.length < count) this.crowd.push(this.newWalker());
    });
    // A larger crowd is louder, but not by as much as it would really be.
    this.crowdGroup.gain = 0.9 / Math.max(count, 1) ** 0.35;
  }

  private newWalker(): Walker {
    const x = GARDEN.left + (GARDEN.right - GARDEN.left) * random();
    const z = GARDEN.top + (GARDEN.bottom - GARDEN.top) * random();
    const voice = this.voices[this.crowd.length % this.voices.length] as Sound;
    const source = this.audio.play(voice, {
      position: inSpace({ x, z }),
      loop: true,
      offset: 0.99 * voice.duration * random(),
      pitch: 0.8 + 0.7 * random(),
      group: this.crowdGroup,
      effect: this.reverb,
    });
    return { x, z, heading: 2 * Math.PI * random(), source };
  }

  /** Moves the listener, who slides along walls and shut doors. */
  walk(x: number, z: number): void {
    const obstacles = [...WALLS, ...doors.filter((door) => !door.isOpen).map((door) => door.gap)];
    const isBlocked = (point: Point) =>
      this.hasWalls &&
      (obstacles.some((obstacle) => contains(obstacle, point, ELBOW_ROOM)) ||
        [...this.drawnWalls].some((wall) => distanceTo(wall, point) < HALF_WALL + ELBOW_ROOM));
    const { listener } = this;
    const isStuck = isBlocked(listener);
    if (isStuck || !isBlocked({ x: listener.x + x, z: listener.z })) moveTo(listener, listener.x + x, listener.z);
    if (isStuck || !isBlocked({ x: listener.x, z: listener.z + z })) moveTo(listener, listener.x, listener.z + z);
  }

  update(seconds: number): void {
    const { listener } = this.audio;
    listener.position = inSpace(this.listener);
    listener.orientation = { forward: [Math.sin(this.facing), 0, -Math.cos(this.facing)], up: [0, 1, 0] };
    for (const emitter of this.emitters) emitter.source.position = inSpace(emitter);

    for (const walker of this.crowd) {
      walker.heading += 4 * seconds * (random() - 0.5);
      const x = walker.x + STROLL * seconds * Math.cos(walker.heading);
      const z = walker.z + STROLL * seconds * Math.sin(walker.heading);
      if (contains(GARDEN, { x, z })) moveTo(walker, x, z);
      else walker.heading += 2;
      walker.source.position = inSpace(walker);
    }

    this.house?.followDrawn(this.drawnWalls);
    for (const door of doors.filter(({ swing, isOpen }) => swing !== Number(isOpen))) {
      door.swing = Math.min(1, Math.max(0, door.swing + (door.isOpen ? 1 : -1) * DOOR_SPEED * seconds));
      this.house?.follow(door);
    }
  }
}

/** Keeps a point on the map. */
export function moveTo(point: Point, x: number, z: number): void {
  point.x = Math.min(WIDTH - 0.4, Math.max(0.4, x));
  point.z = Math.min(DEPTH - 0.4, Math.max(0.4, z));
}
