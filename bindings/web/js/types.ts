// What callers give and get. Options are the command's flags, in camel case.

export const ENGINES = [
  "three", "babylon", "filament", "playcanvas", "unity", "godot", "directx", "blender", "bevy", "unreal", "gltf",
] as const;

export const LAYOUTS = [
  "panorama", "faces", "cube", "cross", "strip", "exr-cube", "angular", "mirror-ball", "octahedral", "sheet",
  "blender-sheet", "dome", "over-under",
] as const;

export const COLOR_SPACES = [
  "srgb", "linear-rec709", "acescg", "aces2065-1", "linear-rec2020", "display-p3", "linear-p3", "as-stated",
  "linear-as-stated",
] as const;

export type Engine = (typeof ENGINES)[number];
export type Triple = [number, number, number];
export type Bytes = Uint8Array<ArrayBuffer>;
export type Part = "specular" | "diffuse" | "skybox" | "brdf" | "sh";
export type Format = "sh9" | "json" | "table" | "cmgen" | "glsl" | "hlsl" | "wgsl" | "c" | "rust" | "csharp";

/** A file's content. A `File`'s name goes into messages, and tells a cube's faces apart. */
export type FileSource = Blob | Uint8Array | ArrayBuffer | { name: string; bytes: Uint8Array };

/** Linear RGB or RGBA, in rows from the top. */
export interface Pixels {
  width: number;
  height: number;
  data: Float32Array;
}

/** One map, or a cube's six faces in any order, alone or among the other files of their folder. */
export type Source = FileSource | readonly FileSource[] | Pixels;

/** How a map is read, and what is done to its light. */
export interface MapOptions {
  /** Gets the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** Cancels the job. In Node.js a job holds the thread, so only `onProgress` can abort it midway. */
  signal?: AbortSignal;
  layout?: (typeof LAYOUTS)[number];
  colorSpace?: (typeof COLOR_SPACES)[number];
  /** What integer alpha means. */
  decode?: "opaque" | "over-black" | `rgbm:${number}` | "rgbd" | "rgbe" | "rgbp";
  layer?: string | number;
  badTexels?: "fill" | "limit";
  strict?: boolean;
  extractSun?: boolean;
  /** Takes out up to so many compact lights. */
  suns?: number;
  /** An azimuth and an elevation, in degrees. */
  sunNear?: [number, number];
  clamp?: number;
  clampPercentile?: number;
  /** A yaw, or yaw, pitch and roll, in degrees. */
  rotate?: number | Triple;
  sunAzimuth?: number;
  tint?: Triple;
  ground?: number | Triple;
  normalize?: number;
  /** In stops. */
  exposure?: number;
  for?: Engine;
  axes?: string;
}

export interface HarmonicsOptions extends MapOptions {
  bands?: number;
  dering?: boolean;
  window?: number | "cmgen";
  quantity?: "radiance" | "irradiance" | "diffuse" | "polynomial";
  condonShortley?: boolean;
}

export interface BakeOptions extends HarmonicsOptions {
  /** Those of the result's `files`. By default `sh9`. */
  format?: Format | Format[];
  symbol?: string;
  /** What a symbol is made from, where none is given. By default the file's name. */
  name?: string;
}

export interface IblOptions extends HarmonicsOptions {
  /** That of the folder which the files are for. Some engines' files are called after it. By default "sky". */
  name?: string;
  size?: number;
  roughnessCurve?: "linear" | "glossy" | Engine;
  mips?: number;
  diffuseSize?: number;
  brdfSize?: number;
  skyboxSize?: number;
  skyboxBlur?: number;
  texelFormat?: "rgba16f" | "rgb9e5" | "r11g11b10" | "bc6h" | "astc";
  container?: "ktx2" | "dds" | "exr";
  only?: Part[];
}

export interface Remarks {
  /** The names of the files that were read. */
  inputs: string[];
  warnings: { code: string; message: string }[];
  /** How the map was read, where that is not simply as it is stored. */
  notes: string[];
}

/** As in the JSON export. The last three come with an engine. */
export interface Light {
  /** The unit vector toward it. */
  direction: Triple;
  irradiance: Triple;
  angular_radius_degrees: number;
  azimuth_degrees: number;
  elevation_degrees: number;
  color?: Triple;
  intensity?: number;
  forward?: Triple;
}

export interface Probe {
  /** A row of RGB for each harmonic, without the suns. */
  coefficients: Triple[];
  sun: Light | null;
  suns: Light[];
}

/** The keys of the JSON export, with those of its first probe. */
export interface Lighting extends Probe, Remarks {
  bands: number;
  convention: string;
  axes: string;
  quantity: string;
  source: { layout: string; width: number; height: number };
  /** One, but for a cube array. */
  probes: Probe[];
  /** Each format's file, by the format's name. */
  files: Record<string, Bytes>;
}

/** The parts of `manifest.json` that loaders need. */
export interface Manifest extends Partial<Record<Part | "setup", { files: string[]; texel_format?: string }>> {
  convention: string;
  intensity: number;
  suns?: Light[];
}

export interface Plan extends Remarks {
  /** The names of the files. */
  names: string[];
  /** A line or two for the engine in `for`. */
  howToLoad: string | null;
}

export interface Ibl extends Omit<Plan, "names"> {
  files: Record<string, Bytes>;
  manifest: Manifest;
}

export interface Mip {
  /** The skybox of an engine that loads a panorama is one. */
  layout: "cube" | "panorama" | "table";
  /** The width of a face, or of the whole image. */
  size: number;
  roughness: number;
  /** Linear RGB in rows from the top. A cube's faces follow one another, from +X to −Z. */
  texels: Float32Array;
}

export interface Cubes {
  /** From a mirror to a roughness of 1. An engine that filters its own sky has none. */
  specular: Mip[];
  /** E/π: what a white diffuse surface shows. */
  diffuse?: Mip;
  skybox?: Mip;
  brdf?: Mip;
  lighting: Lighting;
}

/** A job failed. The message names the file, the cause and the way out. */
export class ShbakeError extends Error {
  override name = "ShbakeError";

  /** `code` is as in a report: "corrupt", "ambiguous", "invalid-argument" and so on. */
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
