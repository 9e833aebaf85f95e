// What is baked once for each map. Every edit on the page can then be applied without its texels.

import { type Bytes, type Lighting, type MapOptions, type Mip, type Triple, cubes } from "shbake";

export interface BakedMap {
  files: File[];
  read: MapOptions;
  skybox: Mip;
  diffuse: Mip;
  specular: Mip[];
  sunless: { specular: Mip[]; diffuse: Mip };
  /** With the sun taken out, if there is one. */
  lighting: Lighting;
  /** `.sh9` files with the sun left in, and taken out. */
  stored: [Bytes, Bytes];
  /** About the mean radiance. */
  level: number;
}

export async function bakeMap(files: File[], read: MapOptions, { signal, onProgress }: MapOptions): Promise<BakedMap> {
  const common = (half: number) => ({
    ...read,
    signal,
    size: 128,
    onProgress: (share: number) => onProgress?.((half + share) / 2),
  });
  const whole = await cubes(files, { ...common(0), skyboxSize: 256, only: ["specular", "diffuse", "skybox", "sh"] });
  const rest = await cubes(files, { ...common(1), extractSun: true, only: ["specular", "diffuse", "sh"] });
  return {
    files: files.filter(({ name }) => whole.lighting.inputs.includes(name)),
    read,
    skybox: whole.skybox as Mip,
    diffuse: whole.diffuse as Mip,
    specular: whole.specular,
    sunless: { specular: rest.specular, diffuse: rest.diffuse as Mip },
    lighting: rest.lighting,
    stored: [whole.lighting.files.sh9, rest.lighting.files.sh9],
    level: Math.max(...whole.lighting.coefficients[0]) / Math.sqrt(4 * Math.PI) || 1,
  };
}

/** The RMS difference of a polynomial's light from the true irradiance, as a share of that. */
export function errorOf({ diffuse }: BakedMap, yaw: number, gain: Triple, { coefficients, sun }: Lighting): number {
  const { size, texels } = diffuse;
  const [cos, sin] = [Math.cos((yaw * Math.PI) / 180), Math.sin((yaw * Math.PI) / 180)];
  let [missed, total] = [0, 0];
  for (let index = 0; index < 6 * size * size; index++) {
    const [u, v] = [index % size, Math.floor(index / size) % size].map((at) => (2 * at + 1) / size - 1);
    const faces = [[1, -v, -u], [-1, -v, u], [u, 1, v], [u, -1, -v], [u, -v, 1], [-u, -v, -1]];
    const length = Math.hypot(1, u, v);
    const [a, y, b] = faces[Math.floor(index / size / size)].map((part) => part / length);
    const [x, z] = [cos * a + sin * b, cos * b - sin * a];
    const terms = [1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y];
    const facing = sun ? Math.max(x * sun.direction[0] + y * sun.direction[1] + z * sun.direction[2], 0) : 0;
    for (let channel = 0; channel < 3; channel++) {
      const direct = ((sun?.irradiance[channel] ?? 0) * facing) / Math.PI;
      const light = terms.reduce((sum, term, row) => sum + term * coefficients[row][channel], direct);
      const truth = gain[channel] * texels[3 * index + channel];
      missed += (light - truth) ** 2 / length ** 3;
      total += truth ** 2 / length ** 3;
    }
  }
  return total > 0 ? Math.sqrt(missed / total) : 0;
}
