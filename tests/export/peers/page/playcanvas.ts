import * as pc from "playcanvas";
import recipe from "recipe";

import { FACES, SIZE, offer } from "./measure";

offer((canvas) => {
  const app = new pc.Application(canvas);
  const device = app.graphicsDevice;
  const floats = { width: SIZE, height: SIZE, format: pc.PIXELFORMAT_RGBA32F, mipmaps: false };
  const colorBuffer = new pc.Texture(device, floats);
  const renderTarget = new pc.RenderTarget({ colorBuffer });
  const camera = new pc.Entity();
  const lens = camera.addComponent("camera", {
    renderTarget,
    gammaCorrection: pc.GAMMA_NONE,
    toneMapping: pc.TONEMAP_NONE,
  }) as pc.CameraComponent;
  app.root.addChild(camera);
  let shown = new pc.Entity();

  const load = (url: string): Promise<pc.Texture> =>
    new Promise((loaded, failed) => {
      app.assets.loadFromUrl(url, "texture", (error, asset) =>
        error ? failed(error) : loaded(asset?.resource as pc.Texture),
      );
    });

  return {
    async showSky(sky) {
      if (sky === "recipe") {
        await recipe({ app });
      } else if (sky === "cube") {
        const faces = (await Promise.all(FACES.map(load))).map((face) => face.getSource());
        app.scene.skybox = new pc.Texture(device, { cubemap: true, format: pc.PIXELFORMAT_SRGBA8 });
        app.scene.skybox.setSource(faces as HTMLImageElement[]);
      } else {
        // EnvLighting.generateSkyboxCubemap does this too, but into a format that clips the sun.
        const format = pc.PIXELFORMAT_RGBA16F;
        const cube = new pc.Texture(device, { ...floats, format, cubemap: true });
        const panorama = await load("sky.hdr");
        pc.reprojectTexture(panorama, cube, { numSamples: 1 });
        app.scene.skybox = cube;
        if (sky === "filtered") {
          const source = pc.EnvLighting.generateLightingSource(panorama);
          app.scene.envAtlas = pc.EnvLighting.generateAtlas(source);
        }
      }
    },

    async showSphere(baked) {
      const material = new pc.StandardMaterial();
      if (baked.roughness !== undefined) {
        Object.assign(material, { useMetalness: true, metalness: 1, gloss: 1 - baked.roughness });
      }
      material.update();
      const geometry = new pc.SphereGeometry({ radius: 1, latitudeBands: 32, longitudeBands: 32 });
      const mesh = pc.Mesh.fromGeometry(device, geometry);
      shown = new pc.Entity();
      shown.addComponent("render", { meshInstances: [new pc.MeshInstance(mesh, material)] });
      if (baked.coefficients) {
        const sun = new pc.Entity();
        await recipe({ material, sun, baked });
        shown.addChild(sun);
      }
      app.root.addChild(shown);
    },

    hideSphere() {
      shown.destroy();
    },

    async look(view) {
      lens.fov = view.fovDegrees;
      camera.setPosition(...view.position);
      camera.lookAt(new pc.Vec3(view.target), new pc.Vec3(view.up));
      app.render();
      const pixels = await colorBuffer.read(0, 0, SIZE, SIZE, { renderTarget, immediate: true });
      const toWorld = new pc.Mat4().mul2(lens.projectionMatrix, lens.viewMatrix).invert();
      return {
        pixels: pixels as Float32Array,
        unproject(x, y) {
          const point = toWorld.transformVec4(new pc.Vec4(x, y, 0, 1));
          return [point.x / point.w, point.y / point.w, point.z / point.w];
        },
      };
    },
  };
});
