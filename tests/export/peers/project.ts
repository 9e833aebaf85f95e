// Prints the coefficients that three.js and Babylon.js themselves compute for a map.
// Usage: node --import tsx project.ts MAP.json

import { readFileSync } from "node:fs";

import { CubeMapToSphericalPolynomialTools } from "@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js";
import {
  type CubeMapInfo,
  PanoramaToCubeMapTools,
} from "@babylonjs/core/Misc/HighDynamicRange/panoramaToCubemap.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
// Later releases have no code that projects a cube.
import * as THREE from "three-187";
import { LightProbeGenerator } from "three-187/addons/lights/LightProbeGenerator.js";

/** Linear RGB from the top left. Faces are in the order +X −X +Y −Y +Z −Z. */
interface Maps {
  size: number;
  faces: number[][];
  panorama: { width: number; height: number; rgb: number[] };
}

/** three.js reads a cube from its renderer, so a stand-in hands it the faces. */
async function three({ size, faces }: Maps): Promise<number[][]> {
  const renderer = {
    coordinateSystem: THREE.WebGPUCoordinateSystem,
    readRenderTargetPixelsAsync(...request: unknown[]): Float32Array {
      const rgb = faces[request[6] as number];
      return Float32Array.from({ length: size * size * 4 }, (_, i) =>
        i % 4 === 3 ? 1 : rgb[(i >> 2) * 3 + (i % 4)],
      );
    },
  };
  const target = new THREE.WebGLCubeRenderTarget(size, { type: THREE.FloatType });
  const probe = await LightProbeGenerator.fromCubeRenderTarget(renderer as never, target as never);
  return probe.sh.coefficients.map((row) => row.toArray());
}

function babylon(cube: CubeMapInfo): number[][] {
  const p = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial(cube);
  return [p.x, p.y, p.z, p.xx, p.yy, p.zz, p.yz, p.zx, p.xy].map((row) => row.asArray());
}

const maps = JSON.parse(readFileSync(process.argv[2], "utf8")) as Maps;
const [right, left, up, down, front, back] = maps.faces.map((face) => Float32Array.from(face));
const encoding = {
  format: Constants.TEXTUREFORMAT_RGB,
  type: Constants.TEXTURETYPE_FLOAT,
  gammaSpace: false,
};
const { width, height, rgb } = maps.panorama;

console.log(
  JSON.stringify({
    threeCube: await three(maps),
    babylonCube: babylon({ right, left, up, down, front, back, size: maps.size, ...encoding }),
    babylonPanorama: babylon(
      PanoramaToCubeMapTools.ConvertPanoramaToCubemap(Float32Array.from(rgb), width, height, 64),
    ),
  }),
);
