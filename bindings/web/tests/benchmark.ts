// Times the bake of an 8k .hdr beside three.js's decoding of it, and weighs the modules.
// After scripts/build-web, in bindings/web: node --import tsx tests/benchmark.ts [MAP.hdr]

import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

import { bake, ibl } from "shbake";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

import { noisyMap } from "./support";

const map = new Uint8Array(process.argv[2] ? readFileSync(process.argv[2]) : noisyMap(8192));

async function median(job: () => unknown, runs: number): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await job();
    times.push((performance.now() - start) / 1000);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

const first = await median(() => bake(map), 1);
const [ours, theirs] = [await median(() => bake(map), 5), await median(() => new HDRLoader().parse(map.buffer), 5)];
console.log(`bake ${ours.toFixed(2)} s, and ${first.toFixed(2)} s the first time; HDRLoader ${theirs.toFixed(2)} s`);
console.log(`ibl for three.js ${(await median(() => ibl(map, { for: "three" }), 1)).toFixed(1)} s`);
for (const name of ["bake", "textures", "formats"]) {
  const module = readFileSync(new URL(`../dist/built/${name}_bg.wasm`, import.meta.url));
  console.log(`${name}: ${module.length >> 10} KiB, and ${brotliCompressSync(module).length >> 10} after Brotli`);
}
