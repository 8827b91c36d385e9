// The things on the map are buttons laid over its picture, so that a pointer, a finger and a keyboard all reach them.

import { DEPTH, type Point, WIDTH } from "./house.js";
import { moveTo } from "./world.js";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -0.5, z: 0 },
  ArrowRight: { x: 0.5, z: 0 },
  ArrowUp: { x: 0, z: -0.5 },
  ArrowDown: { x: 0, z: 0.5 },
};

export class Pieces {
  private readonly places = new Map<HTMLButtonElement, Point>();

  constructor(readonly board: HTMLElement) {}

  /** The point of the map that is nearest to a pointer. */
  placeOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.board.getBoundingClientRect();
    const place = { x: 0, z: 0 };
    moveTo(place, (WIDTH * (clientX - left)) / width, (DEPTH * (clientY - top)) / height);
    return place;
  }

  /** A button that stays where it is, and says whether it is on. */
  addSwitch(name: string, place: Point, isOn: boolean, toggle: () => boolean): void {
    const button = this.add(place);
    button.classList.add("door");
    button.ariaLabel = name;
    button.title = name;
    button.ariaPressed = String(isOn);
    button.onclick = () => {
      button.ariaPressed = String(toggle());
    };
  }

  /** A handle with its name under it. */
  addMovable(name: string, place: Point, press?: () => void): HTMLButtonElement {
    const button = this.addHandle(name, place, press);
    button.append(Object.assign(document.createElement("span"), { textContent: name }));
    return button;
  }

  /** A button that moves `place`. `press` is for a click that was no drag. */
  addHandle(name: string, place: Point, press?: () => void): HTMLButtonElement {
    const button = this.add(place);
    button.title = name;
    let travel = 0;
    button.onpointerdown = (event) => {
      travel = 0;
      button.setPointerCapture(event.pointerId);
    };
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      const before = { ...place };
      Object.assign(place, this.placeOf(event));
      travel += Math.hypot(place.x - before.x, place.z - before.z);
    };
    button.onclick = () => {
      if (travel < 0.6) press?.();
      travel = 0;
    };
    button.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      moveTo(place, place.x + step.x, place.z + step.z);
    };
    return button;
  }

  private add(place: Point): HTMLButtonElement {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "piece" });
    this.board.append(button);
    this.places.set(button, place);
    return button;
  }

  remove(button: HTMLButtonElement): void {
    button.remove();
    this.places.delete(button);
  }

  update(): void {
    for (const [{ style }, { x, z }] of this.places) {
      style.left = `${(100 * x) / WIDTH}%`;
      style.top = `${(100 * z) / DEPTH}%`;
    }
  }
}
