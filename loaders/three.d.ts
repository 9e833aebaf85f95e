// The types of the module beside this file. Written by shbake.

import type { CompressedCubeTexture, DirectionalLight, Scene, WebGLRenderer } from "three";
import type { WebGPURenderer } from "three/webgpu";

export type Renderer = WebGLRenderer | WebGPURenderer;
export type Triple = [number, number, number];

export interface Baked {
  specular: URL | null;
  skybox: URL | null;
  /** What the textures are multiplied by. */
  intensity: number;
  /** The suns that were taken out of the reflections, and the way toward each. */
  suns: { color: Triple; intensity: number; direction: Triple }[];
}

export interface Environment {
  specular: CompressedCubeTexture | null;
  skybox: CompressedCubeTexture | null;
  suns: DirectionalLight[];
  /** Takes them out of the scene, and frees them. */
  dispose(): void;
}

export const baked: Baked;

/** Sets the scene's environment and background, and adds any suns that were extracted. */
export function loadEnvironment(renderer: Renderer, scene: Scene, from?: Baked): Promise<Environment>;
