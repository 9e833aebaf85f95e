// Loads the volume of probes beside this module into a three.js scene, on WebGL or WebGPU. Written by shbake.

import * as THREE from "three";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

// <baked>
const volume = new URL("./probes.ktx2", import.meta.url);
// </baked>

/** @type {typeof import("./three-grid.js").loadProbeGrid} */
export async function loadProbeGrid(renderer, scene, box) {
  if ("init" in renderer) await renderer.init();
  const Grid =
    "init" in renderer
      ? (await import("three/addons/lighting/LightProbeGrid.js")).LightProbeGrid
      : (await import("three/addons/lighting/LightProbeGridWebGL.js")).LightProbeGridWebGL;
  const texture = await new KTX2Loader().detectSupport(renderer).loadAsync(volume.href);
  if (!(texture instanceof THREE.Data3DTexture)) throw new Error(`${volume.href} is no volume`);
  texture.minFilter = texture.magFilter = THREE.LinearFilter;

  // It has seven blocks of slices, each with one more at either end.
  const { width, height, depth } = texture.image;
  const size = box.getSize(new THREE.Vector3());
  const grid = new Grid(size.x, size.y, size.z, width, height, depth / 7 - 2);
  box.getCenter(grid.position);
  grid.updateBoundingBox();
  grid.texture = texture;
  scene.add(grid);
  const dispose = () => {
    grid.removeFromParent();
    grid.dispose();
    texture.dispose();
  };
  return { grid, dispose };
}
