// What every engine is asked to draw, and the integrals over what it drew. All vectors are in the
// engine's world axes, and nothing here knows shbake's frame or a map's layout.

export type Vec3 = [number, number, number];
/** The engine's own filter lights a "filtered" panorama, and the docs' snippet sets up a "recipe". */
export type Sky = "panorama" | "cube" | "env" | "filtered" | "recipe";

/** The part of shbake's JSON that an engine loads. */
export interface Baked {
  /** The docs' snippet loads these. Without them, the sky lights the sphere. */
  coefficients?: Vec3[];
  /** Makes the sphere a white metal. */
  roughness?: number;
  /** The normals to look along, in place of the usual ones. */
  normals?: Vec3[];
  /** Where the sphere stands in three.js, and its size. */
  place?: { centre: Vec3; radius: number };
  sun?: { color: Vec3; intensity: number; direction: Vec3; forward: Vec3 } | null;
}

export interface Job {
  sky: Sky;
  exports: Baked[];
  /** Those of the metal spheres to take pictures of. */
  roughnesses?: number[];
}

export interface View {
  position: Vec3;
  target: Vec3;
  up: Vec3;
  fovDegrees: number;
}

export interface Picture {
  /** Linear RGBA, from the bottom left. */
  pixels: Float32Array;
  /** The world position of a point in clip space, by the engine's own camera. */
  unproject(x: number, y: number): Vec3;
}

export interface Stage {
  showSky(sky: Sky): Promise<void>;
  /** Adds a white sphere of radius 1. */
  showSphere(baked: Baked): Promise<void>;
  hideSphere(): void;
  look(view: View): Promise<Picture>;
}

/** Each list has a colour for each of the same normals. */
export interface Measurement {
  /** The mean direction of the drawn sun, or zeros where the sky has none. */
  sun: Vec3;
  /** The width of a disc with its area. */
  sunDegrees: number;
  /** E/π of the drawn sky. */
  exact: Vec3[];
  /** The same with the cosine cut to three bands, which is the best that SH9 can do. */
  threeBands: Vec3[];
  /** The colour of the sphere, for each export. */
  spheres: Vec3[][];
  /** Pixels from all over a metal sphere, for each roughness. */
  metals: Vec3[][];
}

declare global {
  interface Window {
    measure(jobs: Job[]): Promise<Measurement[]>;
  }
}

export const SIZE = 128;
export const FACES = ["px", "nx", "py", "ny", "pz", "nz"].map((name) => `${name}.png`);
const SUN_THRESHOLD = 10;
const ORIGIN: Vec3 = [0, 0, 0];

const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
const unit = (a: Vec3): Vec3 => scale(a, 1 / (Math.hypot(...a) || 1));
const upFor = (forward: Vec3): Vec3 => (Math.abs(forward[1]) > 0.9 ? [0, 0, 1] : [0, 1, 0]);
const rgb = (pixels: Float32Array, i: number): Vec3 => [
  pixels[4 * i],
  pixels[4 * i + 1],
  pixels[4 * i + 2],
];

function sum<T>(items: T[], term: (item: T) => Vec3): Vec3 {
  return items.map(term).reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]], ORIGIN);
}

const STEPS = [-1, 0, 1];
const GRID = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z): Vec3 => [x, y, z])));
const AXES = GRID.filter((d) => dot(d, d) === 1);
const NORMALS = GRID.filter((d) => dot(d, d) % 2 === 1).map(unit);

interface Texel {
  direction: Vec3;
  color: Vec3;
  solidAngle: number;
}

async function drawnSky(stage: Stage): Promise<Texel[]> {
  const texels: Texel[] = [];
  const clip = (i: number): number => (2 * i + 1) / SIZE - 1;
  for (const target of AXES) {
    const view = await stage.look({ position: ORIGIN, target, up: upFor(target), fovDegrees: 90 });
    for (let i = 0; i < SIZE * SIZE; i++) {
      const direction = unit(view.unproject(clip(i % SIZE), clip(Math.floor(i / SIZE))));
      const solidAngle = (2 / SIZE) ** 2 * dot(direction, target) ** 3;
      texels.push({ direction, color: rgb(view.pixels, i), solidAngle });
    }
  }
  return texels;
}

async function drawnSphere(stage: Stage, baked: Baked): Promise<Vec3[]> {
  await stage.showSphere(baked);
  const colors: Vec3[] = [];
  for (const n of baked.normals ?? NORMALS) {
    const { centre, radius } = baked.place ?? { centre: ORIGIN, radius: 1 };
    const position = sum([centre, scale(n, 3)], (part) => part);
    const view = { position, target: centre, up: upFor(n), fovDegrees: radius };
    colors.push(rgb((await stage.look(view)).pixels, (SIZE * SIZE + SIZE) / 2));
  }
  stage.hideSphere();
  return colors;
}

async function drawnMetal(stage: Stage, roughness: number): Promise<Vec3[]> {
  await stage.showSphere({ roughness });
  const colors: Vec3[] = [];
  for (const n of [unit([1, 0.4, 0.3]), unit([-1, -0.4, -0.3])]) {
    // The sphere is wider than this view, and the middle of that is all on it.
    const view = { position: scale(n, 5), target: ORIGIN, up: upFor(n), fovDegrees: 22 };
    const { pixels } = await stage.look(view);
    for (let i = 0; i < SIZE * SIZE; i += 3) {
      const [x, y] = [(i % SIZE) - SIZE / 2, i / SIZE - SIZE / 2];
      if (Math.hypot(x, y) < SIZE / 2) colors.push(rgb(pixels, i));
    }
  }
  stage.hideSphere();
  return colors;
}

async function drawnSunWidth(stage: Stage, target: Vec3): Promise<number> {
  if (dot(target, target) === 0) return 0;
  const fovDegrees = 24;
  const { pixels } = await stage.look({ position: ORIGIN, target, up: upFor(target), fovDegrees });
  const count = pixels.filter((value, i) => i % 4 === 0 && value > SUN_THRESHOLD).length;
  return (2 * Math.sqrt(count / Math.PI) * fovDegrees) / SIZE;
}

async function measure(stage: Stage, job: Job): Promise<Measurement> {
  await stage.showSky(job.sky);
  const sky = await drawnSky(stage);
  const shade = (lobe: (cosine: number) => number): Vec3[] =>
    NORMALS.map((n) =>
      sum(sky, (t) => scale(t.color, (lobe(dot(n, t.direction)) * t.solidAngle) / Math.PI)),
    );
  const bright = sky.filter((t) => t.color[0] > SUN_THRESHOLD);
  const sun = unit(sum(bright, (t) => scale(t.direction, t.color[0] * t.solidAngle)));
  const [spheres, metals]: Vec3[][][] = [[], []];
  for (const baked of job.exports) spheres.push(await drawnSphere(stage, baked));
  for (const roughness of job.roughnesses ?? []) metals.push(await drawnMetal(stage, roughness));
  return {
    sun,
    sunDegrees: await drawnSunWidth(stage, sun),
    exact: shade((cosine) => Math.max(cosine, 0)),
    threeBands: shade((cosine) => 3 / 32 + cosine / 2 + (15 / 32) * cosine ** 2),
    spheres,
    metals,
  };
}

/** Offers an engine to `render.ts`. */
export function offer(createStage: (canvas: HTMLCanvasElement) => Stage): void {
  window.measure = async (jobs) => {
    const stage = createStage(document.getElementsByTagName("canvas")[0]);
    const measurements: Measurement[] = [];
    for (const job of jobs) measurements.push(await measure(stage, job));
    return measurements;
  };
}
