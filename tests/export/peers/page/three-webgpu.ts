import * as THREE from "three/webgpu";

import { SIZE, offer } from "./measure";
import { stageFor } from "./three-stage";

offer((canvas) => {
  const renderer = new THREE.WebGPURenderer({ canvas });
  const target = new THREE.RenderTarget(SIZE, SIZE, { type: THREE.FloatType });
  return stageFor(renderer, async (scene, camera) => {
    await renderer.init();
    if (!("isWebGPUBackend" in renderer.backend)) throw new Error("three.js fell back to WebGL");
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    const fromTop = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIZE, SIZE);
    const row = 4 * SIZE;
    return Float32Array.from(fromTop, (_, i) => fromTop[row * (SIZE - 1 - 2 * Math.floor(i / row)) + i]);
  });
});
