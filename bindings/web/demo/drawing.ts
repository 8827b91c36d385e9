// Lets the visitor add walls: by dragging over the map, or with a button for a finger or a keyboard.

import type { DrawnWall, Point } from "./house.js";
import type { Pieces } from "./pieces.js";
import type { World } from "./world.js";

/** The metres that a pointer must move before it draws, so that a click does not. */
const LEAST_DRAG = 0.6;

/** Each end of the wall can be moved, and a press on one takes the wall away. */
function addWall(world: World, pieces: Pieces, wall: DrawnWall): void {
  world.drawnWalls.add(wall);
  const buttons = wall.map((end) =>
    pieces.addHandle("End of a wall", end, () => {
      world.drawnWalls.delete(wall);
      for (const button of buttons) pieces.remove(button);
    }),
  );
}

export function acceptWalls(world: World, pieces: Pieces, button: HTMLElement): void {
  const { board } = pieces;
  let start: Point | undefined;
  let end: Point | undefined;
  board.onpointerdown = (event) => {
    // A finger on the map has to scroll the page.
    const draws = event.target === board && event.pointerType !== "touch" && world.hasWalls;
    start = draws ? pieces.placeOf(event) : undefined;
    end = undefined;
    if (draws) board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = (event) => {
    if (!start || !board.hasPointerCapture(event.pointerId)) return;
    const place = pieces.placeOf(event);
    if (end) {
      Object.assign(end, place);
    } else if (Math.hypot(place.x - start.x, place.z - start.z) > LEAST_DRAG) {
      end = place;
      addWall(world, pieces, [start, end]);
    }
  };
  button.onclick = () => {
    const z = 3 + ((1.5 * world.drawnWalls.size) % 8);
    addWall(world, pieces, [
      { x: 5.5, z: z + 4 },
      { x: 8.5, z },
    ]);
  };
}
