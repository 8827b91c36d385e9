// The place: a house of three rooms and its garden, in metres. On the map, x runs to the right and z runs down.

import type { Bands, Mesh, Scene } from "ferral";

export interface Point {
  x: number;
  z: number;
}

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Room extends Area {
  name: string;
  colour: string;
  /** That of its floor and ceiling. */
  absorption: Bands;
}

export interface Door {
  name: string;
  /** The gap in the wall. */
  gap: Area;
  isOpen: boolean;
  /** From 0, shut, to 1, open. */
  swing: number;
}

export const WIDTH = 24;
export const DEPTH = 18;
export const EAR_HEIGHT = 1.6;
export const GARDEN: Area = { left: 0.4, top: 13, right: 23.6, bottom: 17.6 };

const CEILING = 4;
const HALF_WALL = 0.15;

const area = (left: number, top: number, right: number, bottom: number): Area => ({ left, top, right, bottom });
const across = (z: number, from: number, to: number) => area(from, z - HALF_WALL, to, z + HALF_WALL);
const down = (x: number, from: number, to: number) => area(x - HALF_WALL, from, x + HALF_WALL, to);

export const ROOMS: Room[] = [
  { name: "Stone hall", colour: "#222a3a", absorption: [0.04, 0.04, 0.06], ...area(1, 1, 14, 12) },
  { name: "Carpeted lounge", colour: "#32252f", absorption: [0.5, 0.8, 0.9], ...area(14, 1, 23, 7.5) },
  { name: "Tiled bath", colour: "#1b3039", absorption: [0.03, 0.03, 0.04], ...area(14, 7.5, 23, 12) },
];

export const WALLS: Area[] = [
  across(1, 0.85, 23.15),
  down(1, 1, 12),
  down(23, 1, 12),
  across(12, 0.85, 4),
  across(12, 5.8, 23.15),
  across(7.5, 14, 23),
  down(14, 1, 2.2),
  down(14, 3.8, 9.6),
  down(14, 11.2, 12),
];

export const doors: Door[] = [
  { name: "Door to the lounge", gap: down(14, 2.2, 3.8), isOpen: true, swing: 1 },
  { name: "Door to the bath", gap: down(14, 9.6, 11.2), isOpen: false, swing: 0 },
  { name: "Door to the garden", gap: across(12, 4, 5.8), isOpen: true, swing: 1 },
];

export function contains({ left, top, right, bottom }: Area, { x, z }: Point, margin = 0): boolean {
  return x > left - margin && x < right + margin && z > top - margin && z < bottom + margin;
}

export function centreOf({ left, top, right, bottom }: Area): Point {
  return { x: (left + right) / 2, z: (top + bottom) / 2 };
}

/** Where a door's hinge is, how wide it is, and the angle from the x axis at which it stands. */
export function leafOf({ gap, swing }: Door): Point & { width: number; angle: number } {
  const isAcross = gap.right - gap.left > gap.bottom - gap.top;
  const centre = centreOf(gap);
  const turn = (swing * Math.PI) / 2;
  if (isAcross) return { x: gap.left, z: centre.z, width: gap.right - gap.left, angle: turn };
  return { x: centre.x, z: gap.top, width: gap.bottom - gap.top, angle: Math.PI / 2 - turn };
}

/** The house as the sound meets it. */
export class House {
  private readonly fixed: Mesh[];
  private readonly leaves: Map<Door, Mesh>;

  constructor(audio: Scene) {
    const box = ({ left, top, right, bottom }: Area, low: number, high: number) => [
      left,
      low,
      top,
      right,
      high,
      bottom,
    ];
    const walls = { boxes: WALLS.flatMap((wall) => box(wall, 0, CEILING)) };
    this.fixed = [audio.createMesh(walls, { absorption: [0.05, 0.05, 0.07] })];
    for (const room of ROOMS) {
      const boxes = [...box(room, -0.3, 0), ...box(room, CEILING, CEILING + 0.3)];
      this.fixed.push(audio.createMesh({ boxes }, { absorption: room.absorption }));
    }
    this.leaves = new Map();
    for (const door of doors) {
      const boxes = [0, 0, -0.04, leafOf(door).width, CEILING, 0.04];
      this.leaves.set(door, audio.createMesh({ boxes }, { transmission: [0.2, 0.07, 0.02] }));
      this.follow(door);
    }
  }

  follow(door: Door): void {
    const { x, z, angle } = leafOf(door);
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const leaf = this.leaves.get(door);
    if (leaf) leaf.transform = [cos, 0, sin, 0, 0, 1, 0, 0, -sin, 0, cos, 0, x, 0, z, 1];
  }

  dispose(): void {
    for (const mesh of [...this.fixed, ...this.leaves.values()]) mesh.dispose();
  }
}
