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

/** A wall of the visitor's, by its two ends. */
export type DrawnWall = [Point, Point];

export const WIDTH = 24;
export const DEPTH = 18;
export const EAR_HEIGHT = 1.6;
export const GARDEN: Area = { left: 0.4, top: 13, right: 23.6, bottom: 17.6 };

const CEILING = 4;
export const HALF_WALL = 0.15;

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

/** The distance from a point to the nearest part of a wall's middle line. */
export function distanceTo([from, to]: DrawnWall, { x, z }: Point): number {
  const [alongX, alongZ] = [to.x - from.x, to.z - from.z];
  const share = ((x - from.x) * alongX + (z - from.z) * alongZ) / (alongX ** 2 + alongZ ** 2 || 1);
  const within = Math.min(1, Math.max(0, share));
  return Math.hypot(from.x + within * alongX - x, from.z + within * alongZ - z);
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

/** The transform that puts a mesh's origin at a point, with its x axis at an angle from the map's. */
function standing({ x, z }: Point, angle: number): number[] {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [cos, 0, sin, 0, 0, 1, 0, 0, -sin, 0, cos, 0, x, 0, z, 1];
}

/** The house as the sound meets it. */
export class House {
  private readonly fixed: Mesh[];
  private readonly leaves: Map<Door, Mesh>;
  /** With the ends for which each mesh was made, as text. */
  private readonly drawn = new Map<DrawnWall, { mesh: Mesh; ends: string }>();

  constructor(private readonly audio: Scene) {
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
    const hinge = leafOf(door);
    const leaf = this.leaves.get(door);
    if (leaf) leaf.transform = standing(hinge, hinge.angle);
  }

  /** Makes and deletes meshes for the walls that have been drawn, moved or taken away. */
  followDrawn(walls: ReadonlySet<DrawnWall>): void {
    for (const [wall, { mesh, ends }] of this.drawn) {
      if (walls.has(wall) && ends === JSON.stringify(wall)) continue;
      mesh.dispose();
      this.drawn.delete(wall);
    }
    for (const wall of walls) {
      if (this.drawn.has(wall)) continue;
      const [from, to] = wall;
      const length = Math.hypot(to.x - from.x, to.z - from.z);
      const boxes = [-HALF_WALL, 0, -HALF_WALL, length + HALF_WALL, CEILING, HALF_WALL];
      const transform = standing(from, Math.atan2(to.z - from.z, to.x - from.x));
      this.drawn.set(wall, { mesh: this.audio.createMesh({ boxes }, { transform }), ends: JSON.stringify(wall) });
    }
  }

  dispose(): void {
    this.followDrawn(new Set());
    for (const mesh of [...this.fixed, ...this.leaves.values()]) mesh.dispose();
  }
}
