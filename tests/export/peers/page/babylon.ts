import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import "@babylonjs/core/Helpers/sceneHelpers.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { CubeTexture } from "@babylonjs/core/Materials/Textures/cubeTexture.js";
import { HDRCubeTexture } from "@babylonjs/core/Materials/Textures/hdrCubeTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { SphericalPolynomial } from "@babylonjs/core/Maths/sphericalPolynomial.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";

import { FACES, SIZE, offer } from "./measure";

// Babylon takes the three positive faces first.
const files = [0, 2, 4, 1, 3, 5].map((face) => FACES[face]);

const DIFFUSE = { metallic: 0, roughness: 1, metallicF0Factor: 0, specularIntensity: 0 };
const MIRROR = { metallic: 1, roughness: 0, metallicF0Factor: 1, specularIntensity: 1 };

offer((canvas) => {
  canvas.width = canvas.height = SIZE;
  const scene = new Scene(new Engine(canvas, false, { useExactSrgbConversions: true }));
  // Materials then write linear light, and leave tone mapping to a pass that never runs.
  scene.imageProcessingConfiguration.applyByPostProcess = true;
  scene.imageProcessingConfiguration.skipFinalColorClamp = true;
  const camera = new FreeCamera("camera", Vector3.Zero(), scene);
  camera.minZ = 0.1;
  const target = new RenderTargetTexture("target", SIZE, scene, {
    type: Constants.TEXTURETYPE_FLOAT,
    generateMipMaps: false,
    samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
  });
  camera.outputRenderTarget = target;

  const sphere = CreateSphere("sphere", { diameter: 2, segments: 16 }, scene);
  const material = new PBRMaterial("white", scene);
  sphere.material = material;
  sphere.setEnabled(false);
  let texture: BaseTexture;
  let skybox: Mesh | null = null;
  let light: DirectionalLight | null = null;

  return {
    async showSky(sky) {
      skybox?.dispose();
      await new Promise<void>((loaded, failed) => {
        const events = { onLoad: loaded, onError: failed };
        texture = {
          cube: () => new CubeTexture("", scene, { files, ...events }),
          env: () => new CubeTexture("sky.env", scene, { prefiltered: true, ...events }),
          panorama: () =>
            new HDRCubeTexture("sky.hdr", scene, 256, false, false, false, false, loaded, failed),
        }[sky]();
      });
      skybox = scene.createDefaultSkybox(texture, true, 50, 0);
    },

    showSphere({ coefficients, mirror, sun }) {
      Object.assign(material, mirror ? MIRROR : DIFFUSE);
      if (coefficients) texture.sphericalPolynomial = SphericalPolynomial.FromArray(coefficients);
      sphere.setEnabled(true);
      if (sun) {
        light = new DirectionalLight("sun", Vector3.FromArray(sun.forward), scene);
        light.diffuse = Color3.FromArray(sun.color);
        light.intensity = sun.intensity;
      }
    },

    hideSphere() {
      sphere.setEnabled(false);
      light?.dispose();
    },

    async look(view) {
      camera.fov = (view.fovDegrees * Math.PI) / 180;
      camera.position = Vector3.FromArray(view.position);
      camera.upVector = Vector3.FromArray(view.up);
      camera.setTarget(Vector3.FromArray(view.target));
      if (!scene.isReady()) await scene.whenReadyAsync();
      scene.render();
      const toWorld = scene.getTransformMatrix().clone().invert();
      return {
        pixels: (await target.readPixels()) as Float32Array,
        unproject: (x, y) => Vector3.TransformCoordinates(new Vector3(x, y, 0), toWorld).asArray(),
      };
    },
  };
});
