// Runs one request in the smallest WebAssembly module that can do it.

import * as bake from "./built/bake.js";
import * as formats from "./built/formats.js";
import * as textures from "./built/textures.js";
import { type Bytes, type Pixels, ShbakeError } from "./types.js";

export interface Request {
  job: "bake" | "plan" | "ibl" | "cubes";
  files: { name: string; content: Blob | Uint8Array }[];
  pixels?: Pixels;
  /** As JSON. */
  keywords: string;
  /** How messages name them. */
  spelling: "javascript" | "flag";
  name: string;
}

export interface Reply {
  json: string;
  files: [string, Bytes][];
  inputs: string[];
}

/** `progress` returns true to cancel. */
export type Progress = (share: number) => boolean;
export type Fetch = (url: URL) => Promise<Response | Uint8Array>;

// Bundlers find a file by just these expressions.
const MODULES = {
  bake: { glue: bake, url: () => new URL("./built/bake_bg.wasm", import.meta.url) },
  textures: { glue: textures, url: () => new URL("./built/textures_bg.wasm", import.meta.url) },
  formats: { glue: formats, url: () => new URL("./built/formats_bg.wasm", import.meta.url) },
};

type Name = keyof typeof MODULES;

const started = new Map<Name, Promise<unknown>>();

export async function load(name: Name, fetch: Fetch): Promise<typeof formats> {
  const { glue, url } = MODULES[name];
  if (!started.has(name)) {
    started.set(name, fetch(url()).then((module_or_path) => glue.default({ module_or_path })));
  }
  try {
    await started.get(name);
  } catch (error) {
    started.delete(name);
    throw new ShbakeError("io", `cannot load ${url()}: ${error}; check that it is served`);
  }
  return glue as typeof formats;
}

export async function run(request: Request, fetch: Fetch, progress: Progress): Promise<Reply> {
  const read = async ({ name, content }: Request["files"][number]) => {
    const unreadable = (error: Error) => {
      throw new ShbakeError("io", `${name}: cannot read: ${error.message}; choose the file again`);
    };
    const bytes = content instanceof Blob ? new Uint8Array(await content.arrayBuffer().catch(unreadable)) : content;
    return { name, bytes };
  };
  let files = await Promise.all(request.files.map(read));
  const imagesFor = (module: Name) =>
    files.filter(({ name, bytes }) => MODULES[module].glue.is_image(name, bytes.subarray(0, 32)));
  const runIn = async (name: Name): Promise<Reply> => {
    const { Job, faces_among } = await load(name, fetch);
    const { job: method, keywords, spelling, pixels } = request;
    return translated(() => {
      // More than a cube are the files of its folder.
      if (files.length > 6) {
        const faces = faces_among(imagesFor(name).map((file) => file.name), spelling);
        files = files.filter((file) => faces.includes(file.name));
      }
      const job = new Job(method === "bake" ? "bake" : "ibl", keywords, spelling, progress);
      try {
        for (const { name, bytes } of files) job.add_file(name, bytes);
        if (pixels) job.set_pixels(pixels.width, pixels.height, pixels.data);
        const outcome = job[method](request.name);
        const reply = { json: outcome.json(), files: outcome.files(), inputs: files.map((file) => file.name) };
        outcome.free();
        return reply;
      } finally {
        job.free();
      }
    });
  };
  const fitting: Name[] = ["formats", "textures"];
  if (request.job === "bake" || request.job === "plan") fitting.push("bake");
  const first = fitting.find((name) => started.has(name)) ?? fitting[fitting.length - 1];
  return runIn(first).catch((error) => {
    if (error.code === "unsupported" && first !== "formats" && imagesFor(first).length > 0) return runIn("formats");
    throw error;
  });
}

/** The modules throw a code and a message. Anything else is a trap. */
export function translated<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    if (Array.isArray(error)) throw new ShbakeError(error[0], error[1]);
    const cause = "the map is damaged, or needs more than WebAssembly's 4 GiB";
    throw new ShbakeError("internal", `${cause} (${error}); try the native command`);
  }
}
