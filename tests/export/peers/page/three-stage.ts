// What three.js's two renderers share.

import recipe from "recipe";
import * as THREE from "three";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

import { FACES, type Stage } from "./measure";

/** `draw` gives linear RGBA from the bottom left. */
export function stageFor(
  renderer: object,
  draw: (scene: THREE.Scene, camera: THREE.Camera) => Promise<Float32Array>,
): Stage {
  const scene = new THREE.Scene();
  const sphere = new THREE.Mesh(new THREE.SphereGeometry(1, 64, 64));
  let lights: THREE.Object3D[] = [];

  return {
    async showSky(sky) {
      if (sky === "recipe") {
        await recipe({ renderer, scene });
      } else if (sky === "cube") {
        scene.background = await new THREE.CubeTextureLoader().loadAsync(FACES);
      } else {
        scene.background = await new HDRLoader().loadAsync("sky.hdr");
        scene.background.mapping = THREE.EquirectangularReflectionMapping;
        if (sky === "filtered") scene.environment = scene.background;
      }
      lights = [...scene.children];
    },

    async showSphere(baked) {
      const { roughness } = baked;
      const surface =
        roughness === undefined ? { specularIntensity: 0 } : { metalness: 1, roughness };
      sphere.material = new THREE.MeshPhysicalMaterial(surface);
      sphere.position.fromArray(baked.place?.centre ?? [0, 0, 0]);
      sphere.scale.setScalar(baked.place?.radius ?? 1);
      scene.add(sphere);
      if (baked.coefficients) await recipe({ scene, baked });
    },

    hideSphere() {
      scene.remove(...scene.children.filter((child) => !lights.includes(child)));
    },

    async look(view) {
      const camera = new THREE.PerspectiveCamera(view.fovDegrees, 1, 0.1, 100);
      camera.position.fromArray(view.position);
      camera.up.fromArray(view.up);
      camera.lookAt(...view.target);
      return {
        pixels: await draw(scene, camera),
        unproject: (x, y) => new THREE.Vector3(x, y, 0).unproject(camera).toArray(),
      };
    },
  };
}
