// The installed package in Node.js, against closed forms and the native command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";

import { CASES, CORPUS, SAMPLE, assertClose, filesIn, installed, native, nativeJson } from "./support";

const project = installed();
fs.writeFileSync(join(project, "user.js"), 'export * from "shbake";');
const shbake: typeof import("shbake") = await import(join(project, "user.js"));
const sample = fs.readFileSync(SAMPLE);

function sourceOf(path: string) {
  const paths = fs.statSync(path).isDirectory() ? fs.readdirSync(path).map((name) => join(path, name)) : [path];
  return paths.map((name) => ({ name, bytes: fs.readFileSync(name) }));
}

function npx(line: string, status = 0) {
  const ran = spawnSync(join(project, "node_modules/.bin/shbake"), line.split(" "), { cwd: project, encoding: "utf8" });
  assert.equal(ran.status, status, ran.stderr);
  return ran;
}

test("every case of the readers gives its reference", async () => {
  const cases = JSON.parse(fs.readFileSync(join(CASES, "expected.json"), "utf8"));
  for (const name in cases) {
    const { inputs, flags, coefficients, tolerance } = cases[name];
    const key = flags[0]?.slice(2).replace(/-(.)/, (_: string, letter: string) => letter.toUpperCase());
    const source = inputs.flatMap((input: string) => sourceOf(join(CASES, input)));
    assertClose((await shbake.bake(source, key && { [key]: flags[1] })).coefficients, coefficients, tolerance, name);
  }
});

test("the corpus is within 1e-5 of the command", { skip: !CORPUS && "SHBAKE_CORPUS is not set" }, async () => {
  const maps = JSON.parse(fs.readFileSync(`${CORPUS}/expected.json`, "utf8"));
  for (const name in maps) {
    const [path, layout] = [`${CORPUS}/${name}`, maps[name].layout === "angular" ? ("angular" as const) : undefined];
    const expected = nativeJson(path, ...(layout ? ["--layout", layout] : []));
    assertClose((await shbake.bake(sourceOf(path), { layout })).coefficients, expected.coefficients, 1e-5, name);
  }
});

test("options do what flags do", async () => {
  const flags = [SAMPLE, "--for=unity", "--extract-sun", "--rotate=10,20,30", "--tint=1,0.5,2", "--dering"];
  const edits = { for: "unity", rotate: [10, 20, 30], tint: [1, 0.5, 2] } satisfies import("shbake").MapOptions;
  const lighting = await shbake.bake(sourceOf(SAMPLE), { ...edits, extractSun: true, dering: true, format: "csharp" });
  assert.deepEqual(Buffer.from(lighting.files.csharp), native(...flags, "--format=csharp"));
  assert.deepEqual(await shbake.suns(new Blob([sample]), edits), nativeJson(...flags).suns);
  const { files } = await shbake.bake(sample);
  assertClose((await shbake.bake(files.sh9, { exposure: 1 })).coefficients, nativeJson(SAMPLE, "--exposure=1").coefficients, 1e-6);
});

test("a white furnace stays white in every cube", async () => {
  const white = { width: 16, height: 8, data: new Float32Array(16 * 8 * 4).fill(1) };
  const { specular, diffuse, lighting } = await shbake.cubes(white, { size: 16, only: ["specular", "diffuse", "sh"] });
  assertClose([lighting.coefficients[0]], [Array(3).fill(2 * Math.sqrt(Math.PI))], 1e-5);
  for (const { size, texels } of [...specular, diffuse ?? assert.fail()]) {
    assert.ok(texels.length === 18 * size * size && texels.every((value) => Math.abs(value - 1) < 3e-3));
  }
});

test("errors name the file, the cause and the option", async () => {
  const square = { width: 4, height: 4, data: new Float32Array(48) };
  await assert.rejects(shbake.bake(square), { code: "ambiguous", message: /`layout` = angular/ });
  await assert.rejects(shbake.bake({ name: "cut.exr", bytes: sample.subarray(0, 999) }), /cut.exr: .*truncated/);
  await assert.rejects(shbake.bake(sample, { extract_sun: true } as object), /`extractSun`/);
  await assert.rejects(shbake.bake(sample, { exposure: NaN }), { code: "invalid-argument" });
  await assert.rejects(shbake.bake("sky.exr" as never), shbake.ShbakeError);
  await assert.rejects(shbake.bake([]), shbake.ShbakeError);
  const avif = fs.readFileSync(join(CASES, "lossy.avif"));
  await assert.rejects(shbake.bake(avif.fill(255, avif.length - 300)), /damaged/);
  assert.equal((await shbake.bake(sample)).coefficients.length, 9);
});

test("the lists of names are the library's", async () => {
  for (const [key, names] of Object.entries({ for: shbake.ENGINES, layout: shbake.LAYOUTS, colorSpace: shbake.COLOR_SPACES })) {
    const { message } = await shbake.bake(sample, { [key]: "?" }).catch((error) => error);
    assert.deepEqual(message.split("choose from ")[1].split(", ").sort(), [...names].sort());
  }
});

test("progress can cancel", async () => {
  const [controller, shares] = [new AbortController(), [] as number[]];
  const onProgress = (share: number) => shares.push(share) && share > 0.1 && controller.abort();
  await assert.rejects(shbake.ibl(sample, { onProgress, signal: controller.signal }), { name: "AbortError" });
  assert.ok(Math.max(...shares) < 1);
});

test("the command writes what the native one does, and costs no file", () => {
  fs.copyFileSync(SAMPLE, join(project, "my.exr"));
  npx("my.exr --exposure -1 --extract-sun -o out/a.sh9 -o out/a.json");
  assert.deepEqual(fs.readFileSync(join(project, "out/a.sh9")), native(SAMPLE, "--exposure=-1", "--extract-sun", "--format=sh9"));
  for (const engine of ["gltf", "three"]) {
    npx(`ibl my.exr --for ${engine} --size 16 --out-dir a/sky`);
    native("ibl", SAMPLE, `--for=${engine}`, "--size=16", "--out-dir", join(project, "b/sky"));
    assert.deepEqual(filesIn(join(project, "a/sky")), filesIn(join(project, "b/sky")));
  }
  fs.copyFileSync(SAMPLE, join(project, "other.exr"));
  npx("my.exr none.exr other.exr --out-dir many --format json", 1);
  assert.deepEqual(fs.readdirSync(join(project, "many")), ["my.json", "other.json"]);
  assert.match(npx("my.exr --format sh9 -o other.exr", 2).stderr, /--force/);
  assert.match(npx("my.exr --format sh9 -o my.exr --force", 2).stderr, /also an input/);
  assert.match(npx("ibl my.exr --out-dir a/sky --size 3", 2).stderr, /--size/);
  fs.writeFileSync(join(project, "many/manifest.json"), '{ "name": "an app" }');
  assert.match(npx("ibl my.exr --out-dir many", 2).stderr, /manifest.json: .*--force/);
  assert.match(npx("none.exr", 1).stderr, /no such file/);
  assert.deepEqual(fs.readFileSync(join(project, "other.exr")), sample);
});

test("the command reads its words as the native one does", () => {
  fs.copyFileSync(SAMPLE, join(project, "my.exr"));
  native("convert", SAMPLE, "--to=faces", "--size=8", "-o", join(project, "night"));
  fs.copyFileSync(SAMPLE, join(project, "night/preview.exr"));
  const flags = "--axes -x,y,z --format glsl -o -";
  assert.equal(npx(`night ${flags}`).stdout, native(join(project, "night"), ...flags.split(" ")).toString());
  npx("ibl my.exr --only sh --only brdf --brdf-size 16 --out-dir parts");
  assert.deepEqual(fs.readdirSync(join(project, "parts")), ["brdf.ktx2", "env.sh9", "manifest.json"]);
  for (const flags of ["--rotate 1 --rotate 2", "--format json,c --out-dir o", "--format json --format c", "-o a.h -o a.h"]) {
    npx(`my.exr ${flags}`, 2);
  }
  fs.writeFileSync(join(project, "locked.json"), "old", { mode: 0o444 });
  assert.match(npx("my.exr -o locked.json", 1).stderr, /read-only/);
});

test("a plain bake's module is at most 1 MiB after Brotli", () => {
  const module = fs.readFileSync(join(project, "node_modules/shbake/dist/built/bake_bg.wasm"));
  assert.ok(brotliCompressSync(module).length <= 1 << 20);
});
