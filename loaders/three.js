// Loads the files beside this module into a three.js scene, on WebGL or WebGPU. Written by shbake.

import * as THREE from "three";

// <baked>
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

/** @param {import("./three.js").Renderer} renderer */
const loaderFor = (renderer) => new KTX2Loader().detectSupport(renderer);

/** @type {import("./three.js").Baked} */
export const baked = { specular: null, skybox: null, intensity: 1, suns: [] };
// </baked>

/** @type {typeof import("./three.js").loadEnvironment} */
export async function loadEnvironment(renderer, scene, from = baked) {
  if ("init" in renderer) await renderer.init();
  const loader = loaderFor(renderer);
  /** @param {URL | null} url */
  const load = async (url) => url && toCube(await loader.loadAsync(url.href));
  const [specular, skybox] = await Promise.all([load(from.specular), load(from.skybox)]);

  if (specular) {
    // Its mips are filtered already.
    specular.isPMREMTexture = true;
    scene.environment = specular;
    scene.environmentIntensity = from.intensity;
  }
  if (skybox) {
    scene.background = skybox;
    scene.backgroundIntensity = from.intensity;
  }
  const suns = from.suns.map(({ color, intensity, direction }) => {
    const sun = new THREE.DirectionalLight(new THREE.Color(...color), intensity);
    sun.position.fromArray(direction);
    scene.add(sun);
    return sun;
  });
  const dispose = () => {
    if (scene.environment === specular) scene.environment = null;
    if (scene.background === skybox) scene.background = null;
    for (const sun of suns) sun.removeFromParent();
    for (const own of [specular, skybox, ...suns]) own?.dispose();
  };
  return { specular, skybox, suns, dispose };
}

/**
 * The loaders give a compressed cube as six images, and any other as one with all faces in each mip.
 * @param {THREE.CompressedTexture} loaded
 */
function toCube(loaded) {
  /** @param {number} face */
  const cut = (face) => {
    const mipmaps = loaded.mipmaps.map(({ data, width, height }) => {
      const length = data.length / 6;
      return { width, height, data: data.subarray(face * length, (face + 1) * length) };
    });
    return { width: mipmaps[0].width, height: mipmaps[0].height, mipmaps };
  };
  const faces = Array.isArray(loaded.image) ? loaded.image : [0, 1, 2, 3, 4, 5].map(cut);
  const cube = new THREE.CompressedCubeTexture(faces, loaded.format, loaded.type);
  cube.colorSpace = THREE.LinearSRGBColorSpace;
  cube.minFilter = faces[0].mipmaps.length > 1 ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter;
  cube.needsUpdate = true;
  return cube;
}
