import {
  Constants,
  CreateSphere,
  CubeTexture,
  Engine,
  FreeCamera,
  HDRCubeTexture,
  type BaseTexture,
  type Light,
  type Mesh,
  PBRMaterial,
  RenderTargetTexture,
  Scene,
  Vector3,
} from "@babylonjs/core";
import recipe from "recipe";

import { FACES, SIZE, offer } from "./measure";

// Babylon takes the three positive faces first.
const files = [0, 2, 4, 1, 3, 5].map((face) => FACES[face]);

const DIFFUSE = { metallic: 0, roughness: 1, metallicF0Factor: 0, specularIntensity: 0 };
const METAL = { metallic: 1, metallicF0Factor: 1, specularIntensity: 1 };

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

  const sphere = CreateSphere("sphere", { diameter: 2, segments: 32 }, scene);
  const material = new PBRMaterial("white", scene);
  sphere.material = material;
  sphere.setEnabled(false);
  let skybox: Mesh | null = null;
  let lights: Light[] = [];

  const load = (sky: string): Promise<BaseTexture> =>
    new Promise((resolve, onError) => {
      const onLoad = (): void => resolve(texture);
      const filters = sky === "filtered";
      const texture: BaseTexture =
        sky === "cube"
          ? new CubeTexture("", scene, { files, onLoad, onError })
          : sky === "env"
            ? new CubeTexture("sky.env", scene, { prefiltered: true, onLoad, onError })
            : new HDRCubeTexture("sky.hdr", scene, 256, false, filters, false, filters, onLoad, onError);
    });

  return {
    async showSky(sky) {
      skybox?.dispose();
      if (sky === "recipe") await recipe({ scene });
      else skybox = scene.createDefaultSkybox(await load(sky), true, 50, 0);
      await scene.whenReadyAsync();
      lights = [...scene.lights];
    },

    async showSphere(baked) {
      const { roughness } = baked;
      Object.assign(material, roughness === undefined ? DIFFUSE : { ...METAL, roughness });
      sphere.setEnabled(true);
      if (baked.coefficients) await recipe({ scene, baked });
    },

    hideSphere() {
      sphere.setEnabled(false);
      for (const light of scene.lights.filter((own) => !lights.includes(own))) light.dispose();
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
