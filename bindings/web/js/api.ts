// The package's functions, over either way to run a request.

import type { Reply, Request } from "./modules.js";
import * as types from "./types.js";

export type Runner = (request: Request, options: types.MapOptions) => Promise<Reply>;

function inputsOf(source: types.Source): Pick<Request, "files" | "pixels"> {
  const { width, height, data } = Object(source) as Partial<types.Pixels>;
  if (width && height && data instanceof Float32Array) return { files: [], pixels: { width, height, data } };
  const file = (given: types.FileSource) => {
    if (given instanceof Blob) return { name: "name" in given ? String(given.name) : "", content: given };
    if (given instanceof ArrayBuffer) return { name: "", content: new Uint8Array(given) };
    if (given instanceof Uint8Array) return { name: "", content: given };
    if (given?.bytes instanceof Uint8Array) return { name: given.name, content: given.bytes };
    const kinds = "a file's bytes, a Blob, a list of six faces, or { width, height, data } with a Float32Array";
    throw new types.ShbakeError("invalid-argument", `a map is ${kinds}; read or fetch a path first`);
  };
  return { files: [source as types.FileSource].flat().map(file) };
}

function lightingOf(facts: types.Lighting, files: Reply["files"]): types.Lighting {
  const whole = ({ coefficients, suns = [] }: types.Probe) => ({ coefficients, suns, sun: suns[0] ?? null });
  const probes = (facts.probes ?? [facts]).map(whole);
  return { ...facts, ...probes[0], probes, files: Object.fromEntries(files) };
}

export function apiOver(run: Runner, spelling: Request["spelling"] = "javascript") {
  async function call(job: Request["job"], source: types.Source, options: types.IblOptions & types.BakeOptions) {
    const { onProgress, signal, name, ...keywords } = options;
    signal?.throwIfAborted();
    const inputs = inputsOf(source);
    const stem = inputs.files.length === 1 && inputs.files[0].name.replace(/^.*[/\\]|\.[^.]*$/g, "");
    // JSON would turn NaN into null, which is the default.
    const kept = (_: string, value: unknown) => (typeof value === "number" ? String(value) : value);
    const request = {
      ...inputs,
      job,
      spelling,
      keywords: JSON.stringify(keywords, kept),
      name: name ?? (job === "bake" ? stem || "environment" : "sky"),
    };
    const { json, files, inputs: read } = await run(request, { onProgress, signal });
    return { facts: { ...JSON.parse(json), inputs: read }, files };
  }

  /** Projects a map to spherical harmonics. A `.sh9` file or its JSON is edited and exported again. */
  async function bake(source: types.Source, options: types.BakeOptions = {}): Promise<types.Lighting> {
    const { facts, files } = await call("bake", source, options);
    return lightingOf(facts, files);
  }

  /** The map's sun if it has one, or with `suns` up to so many compact lights. */
  async function suns(source: types.Source, options: types.MapOptions = {}): Promise<types.Light[]> {
    return (await bake(source, { extractSun: true, ...options })).suns;
  }

  /** Reflections, a skybox and harmonics, as the files that the engine in `for` loads. */
  async function ibl(source: types.Source, options: types.IblOptions = {}): Promise<types.Ibl> {
    const { facts, files: listed } = await call("ibl", source, options);
    const files = Object.fromEntries(listed);
    return { ...facts, files, manifest: JSON.parse(new TextDecoder().decode(files["manifest.json"])) };
  }

  /** Checks the options of `ibl`, and tells which files it would give. */
  async function planIbl(options: types.IblOptions = {}): Promise<types.Plan> {
    return (await call("plan", [], options)).facts;
  }

  /** The textures of `ibl` as floats, for a renderer of your own. */
  async function cubes(source: types.Source, options: types.IblOptions = {}): Promise<types.Cubes> {
    const { facts, files } = await call("cubes", source, options);
    const { mips, ...rest } = facts as types.Lighting & { mips: (types.Mip & { part: types.Part })[] };
    const of = (wanted: types.Part) =>
      mips.flatMap(({ part, size, roughness }, index): types.Mip[] => {
        const texels = new Float32Array(files[index][1].buffer);
        const layout = part === "brdf" ? "table" : texels.length === 18 * size * size ? "cube" : "panorama";
        return part === wanted ? [{ layout, size, roughness, texels }] : [];
      });
    const [[diffuse], [skybox], [brdf]] = [of("diffuse"), of("skybox"), of("brdf")];
    return { specular: of("specular"), diffuse, skybox, brdf, lighting: lightingOf(rest, files.slice(mips.length)) };
  }

  return { bake, suns, ibl, planIbl, cubes };
}
