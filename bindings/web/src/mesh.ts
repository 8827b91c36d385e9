// The walls of a level, which sound goes through and round.

import { FerralError, Owned } from "./library.js";

/** A number each for 250 Hz, 1 kHz and 4 kHz. */
export type Bands = readonly [low: number, middle: number, high: number];

export type MeshShape =
  /** Six numbers a box: its least x, y and z, then its greatest. */
  | { boxes: ArrayLike<number> }
  /** Three numbers a vertex, and three indices a triangle. Without indices, the vertices are taken in order. */
  | { vertices: ArrayLike<number>; indices?: ArrayLike<number> };

export type MeshOptions = Partial<Pick<Mesh, "absorption" | "transmission" | "transform">>;

function countOf(numbers: ArrayLike<number>, each: number, what: string): number {
  if (numbers.length % each !== 0) throw new FerralError(`${numbers.length} numbers are not whole ${what}`);
  return numbers.length / each;
}

/** A part of the level, of one material. */
export class Mesh extends Owned {
  set shape(shape: MeshShape) {
    const { library, id } = this;
    if ("boxes" in shape) {
      const count = countOf(shape.boxes, 6, "boxes");
      library.withCopy(Float32Array.from(shape.boxes), (corners) => library.al.alMeshBoxesFERRAL(id, corners, count));
      return;
    }
    const count = countOf(shape.vertices, 3, "vertices");
    const triangles = shape.indices ? countOf(shape.indices, 3, "triangles") : countOf(shape.vertices, 9, "triangles");
    library.withCopy(Float32Array.from(shape.vertices), (vertices) =>
      library.withCopy(Uint32Array.from(shape.indices ?? []), (indices) =>
        library.al.alMeshTrianglesFERRAL(id, vertices, count, shape.indices ? indices : 0, triangles),
      ),
    );
  }

  private read(name: string, count: number): number[] {
    const { library, id } = this;
    const constant = library.constant(name);
    return library.readFloats(count, (values) => library.al.alGetMeshfvFERRAL(id, constant, values));
  }

  private write(name: string, values: ArrayLike<number>, count: number): void {
    const { library, id } = this;
    library.check(library.al.alMeshfvFERRAL(id, library.constant(name), library.floats(values, count)));
  }

  /** The share of energy that a reflection loses. */
  get absorption(): Bands {
    return this.read("AL_ABSORPTION_FERRAL", 3) as unknown as Bands;
  }

  set absorption(value: Bands) {
    this.write("AL_ABSORPTION_FERRAL", value, 3);
  }

  /** The gain of sound that goes through one wall of it. */
  get transmission(): Bands {
    return this.read("AL_TRANSMISSION_FERRAL", 3) as unknown as Bands;
  }

  set transmission(value: Bands) {
    this.write("AL_TRANSMISSION_FERRAL", value, 3);
  }

  /** Its place in the world: a matrix of 16 numbers, by columns as in WebGL. This is the cheap way to swing a door. */
  get transform(): ArrayLike<number> {
    return this.read("AL_TRANSFORM_FERRAL", 16);
  }

  set transform(value: ArrayLike<number>) {
    this.write("AL_TRANSFORM_FERRAL", value, 16);
  }

  dispose(): void {
    this.remove(this.library.al.alDeleteMeshesFERRAL);
  }
}
