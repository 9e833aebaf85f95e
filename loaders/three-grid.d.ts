// The types of the module beside this file. Written by shbake.

import type { Box3, Scene, WebGLRenderer } from "three";
import type { LightProbeGrid } from "three/addons/lighting/LightProbeGrid.js";
import type { LightProbeGridWebGL } from "three/addons/lighting/LightProbeGridWebGL.js";
import type { WebGPURenderer } from "three/webgpu";

export interface ProbeGrid {
  grid: LightProbeGrid | LightProbeGridWebGL;
  /** Takes it out of the scene, and frees it. */
  dispose(): void;
}

/** Adds the grid to the scene. Its probes sit at the centres of equal cells of the box. */
export function loadProbeGrid(
  renderer: WebGLRenderer | WebGPURenderer,
  scene: Scene,
  box: Box3,
): Promise<ProbeGrid>;
