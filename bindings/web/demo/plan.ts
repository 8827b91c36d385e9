// Draws the map: the house, the sounds, and the way that each takes to the listener.

import { type Area, DEPTH, doors, HALF_WALL, leafOf, type Point, ROOMS, WALLS, WIDTH } from "./house.js";
import type { Emitter, World } from "./world.js";

const TAU = 2 * Math.PI;
const WALL_COLOUR = "#8693a8";
const isStill = matchMedia("(prefers-reduced-motion: reduce)");

export class Plan {
  private readonly pen: CanvasRenderingContext2D;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.pen = canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
  }

  draw(world: World, seconds: number): void {
    const { canvas, pen } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== width) {
      canvas.width = width;
      canvas.height = Math.round((width * DEPTH) / WIDTH);
    }
    pen.setTransform(width / WIDTH, 0, 0, width / WIDTH, 0, 0);
    pen.lineCap = "round";
    pen.lineJoin = "round";
    const time = isStill.matches ? 0 : seconds;

    this.drawHouse(world);
    pen.fillStyle = "#c9b8ff";
    for (const { x, z } of world.crowd) pen.fillRect(x - 0.04, z - 0.04, 0.08, 0.08);
    for (const emitter of world.emitters) this.drawEmitter(world.listener, emitter, time);
    this.drawListener(world);
  }

  private fill({ left, top, right, bottom }: Area, colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, top, right - left, bottom - top);
  }

  private line(points: Point[], colour: string, width: number): void {
    const { pen } = this;
    pen.beginPath();
    for (const { x, z } of points) pen.lineTo(x, z);
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }

  private circle({ x, z }: Point, radius: number): void {
    this.pen.beginPath();
    this.pen.arc(x, z, radius, 0, TAU);
  }

  /** The text ends at the point. */
  private label(text: string, x: number, z: number): void {
    const { pen } = this;
    // A font of under a pixel is drawn badly, however it is scaled.
    pen.save();
    pen.scale(0.01, 0.01);
    pen.font = `600 ${this.canvas.clientWidth < 600 ? 56 : 34}px Inter, system-ui, sans-serif`;
    pen.textAlign = "right";
    pen.fillStyle = "#ffffff70";
    pen.fillText(text.toUpperCase(), 100 * x, 100 * z);
    pen.restore();
  }

  private drawHouse({ hasWalls, drawnWalls }: World): void {
    const { pen } = this;
    this.fill({ left: 0, top: 0, right: WIDTH, bottom: DEPTH + 1 }, "#121d1b");
    pen.globalAlpha = hasWalls ? 1 : 0.15;
    for (const room of ROOMS) this.fill(room, room.colour);
    for (let x = 1; x < WIDTH; x++) this.fill({ left: x, top: 0, right: x + 0.02, bottom: DEPTH }, "#ffffff0a");
    for (let z = 1; z < DEPTH; z++) this.fill({ left: 0, top: z, right: WIDTH, bottom: z + 0.02 }, "#ffffff0a");
    for (const room of ROOMS) this.label(room.name, room.right - 0.55, room.top + 0.95);
    this.label("Garden", 22.45, 12.8);
    for (const wall of WALLS) this.fill(wall, WALL_COLOUR);
    for (const wall of drawnWalls) {
      this.line(wall, WALL_COLOUR, 2 * HALF_WALL);
      pen.fillStyle = "#e8edf4";
      for (const end of wall) {
        this.circle(end, 0.22);
        pen.fill();
      }
    }
    for (const door of doors) {
      const { x, z, width, angle } = leafOf(door);
      this.line(
        [
          { x, z },
          { x: x + width * Math.cos(angle), z: z + width * Math.sin(angle) },
        ],
        "#ff9d5c",
        0.16,
      );
    }
    pen.globalAlpha = 1;
  }

  private drawEmitter(listener: Point, emitter: Emitter, time: number): void {
    const { pen } = this;
    const isMuted = emitter.source.gain === 0;
    if (!isMuted) {
      const strength = Math.min(1, emitter.source.heardGain[1]) ** 0.4;
      pen.globalAlpha = 0.15 + 0.8 * strength;
      pen.setLineDash([0.16, 0.22]);
      pen.lineDashOffset = -time;
      const corners = emitter.source.path.slice(1, -1).map(([x, , z]) => ({ x, z }));
      this.line([emitter, ...corners.reverse(), listener], emitter.colour, 0.04 + 0.05 * strength);
      pen.setLineDash([]);
      for (let ring = 0; ring < 3; ring++) {
        const age = (time / 2.4 + ring / 3) % 1;
        pen.globalAlpha = 0.55 * (1 - age);
        this.circle(emitter, 0.35 + 1.3 * age);
        pen.lineWidth = 0.04;
        pen.stroke();
      }
    }
    pen.globalAlpha = isMuted ? 0.3 : 1;
    this.circle(emitter, 0.36);
    pen.fillStyle = emitter.colour;
    pen.fill();
    pen.globalAlpha = 1;
  }

  private drawListener({ listener, facing }: World): void {
    const { pen } = this;
    pen.save();
    pen.translate(listener.x, listener.z);
    pen.rotate(facing);
    const sight = pen.createRadialGradient(0, 0, 0.3, 0, 0, 3);
    sight.addColorStop(0, "#ffffff55");
    sight.addColorStop(1, "#ffffff00");
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, 3, -TAU / 4 - 0.6, -TAU / 4 + 0.6);
    pen.fillStyle = sight;
    pen.fill();
    pen.fillStyle = "#fff";
    this.circle({ x: 0, z: 0 }, 0.38);
    pen.fill();
    this.circle({ x: 0, z: -0.38 }, 0.11);
    pen.fill();
    for (const x of [-0.44, 0.44])
      this.line(
        [
          { x, z: -0.12 },
          { x, z: 0.12 },
        ],
        "#ff9d5c",
        0.17,
      );
    pen.restore();
  }
}
