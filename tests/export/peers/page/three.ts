import * as THREE from "three";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

import { FACES, SIZE, offer } from "./measure";

offer((canvas) => {
  const renderer = new THREE.WebGLRenderer({ canvas });
  const target = new THREE.WebGLRenderTarget(SIZE, SIZE, { type: THREE.FloatType });
  const scene = new THREE.Scene();
  const sphere = new THREE.Mesh(
    new THREE.SphereGeometry(1, 32, 32),
    new THREE.MeshLambertMaterial(),
  );

  return {
    async showSky(sky) {
      if (sky === "cube") {
        scene.background = await new THREE.CubeTextureLoader().loadAsync(FACES);
      } else {
        scene.background = await new HDRLoader().loadAsync("sky.hdr");
        scene.background.mapping = THREE.EquirectangularReflectionMapping;
      }
    },

    showSphere({ coefficients = [], sun }) {
      const probe = new THREE.LightProbe();
      probe.sh.fromArray(coefficients.flat());
      scene.add(sphere, probe);
      if (sun) {
        const light = new THREE.DirectionalLight(new THREE.Color(...sun.color), sun.intensity);
        light.position.fromArray(sun.direction);
        scene.add(light);
      }
    },

    hideSphere() {
      scene.clear();
    },

    async look(view) {
      const camera = new THREE.PerspectiveCamera(view.fovDegrees, 1, 0.1, 100);
      camera.position.fromArray(view.position);
      camera.up.fromArray(view.up);
      camera.lookAt(...view.target);
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
      const pixels = new Float32Array(SIZE * SIZE * 4);
      renderer.readRenderTargetPixels(target, 0, 0, SIZE, SIZE, pixels);
      return { pixels, unproject: (x, y) => new THREE.Vector3(x, y, 0).unproject(camera).toArray() };
    },
  };
});
