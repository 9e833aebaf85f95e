// The loader that `ibl --for three` writes, for a bake in memory or a folder on a server.

import type { Scene } from "three";

import * as written from "./built/three.js";
import { type Ibl, type Manifest, ShbakeError } from "./types.js";

export type { Environment } from "./built/three.js";

/**
 * Sets the scene's environment and background, and adds any suns that were extracted.
 * `from` is the result of `ibl` with `for: "three"`, or the address of such a folder.
 */
export async function loadEnvironment(
  renderer: written.Renderer,
  scene: Scene,
  from: Ibl | string | URL,
): Promise<written.Environment> {
  const inMemory = typeof from === "string" || from instanceof URL ? undefined : from;
  const urlOf = (name: string) =>
    inMemory
      ? new URL(URL.createObjectURL(new Blob([inMemory.files[name]])))
      : new URL(`${String(from).replace(/\/$/, "")}/${encodeURIComponent(name)}`, document.baseURI);
  const manifest = inMemory?.manifest ?? (await fetchManifest(urlOf("manifest.json")));
  const names = [manifest.specular, manifest.skybox].map((texture) => texture?.files[0]);
  if (manifest.convention !== "three" || names.some((name) => name?.endsWith(".dds"))) {
    const advice = 'bake with `for: "three"`, or import the environment.js of a DDS bake';
    throw new ShbakeError("invalid-argument", `these are not KTX2 files for three.js; ${advice}`);
  }
  const [specular, skybox] = names.map((name) => (name ? urlOf(name) : null));
  const suns = (manifest.suns ?? []) as written.Baked["suns"];
  try {
    return await written.loadEnvironment(renderer, scene, { specular, skybox, suns, intensity: manifest.intensity });
  } finally {
    for (const url of [specular, skybox]) if (inMemory && url) URL.revokeObjectURL(url.href);
  }
}

async function fetchManifest(url: URL): Promise<Manifest> {
  return (await fetch(url)).json().catch(() => {
    throw new ShbakeError("io", `${url}: this is no manifest; check the folder's address`);
  });
}
