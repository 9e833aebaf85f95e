// A user's project with the packed file installed, and the native command to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import { type Browser, chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const SAMPLE = join(ROOT, "assets/sun_and_sky.exr");
export const CASES = join(ROOT, "tests/read/cases");
export const CORPUS = process.env.SHBAKE_CORPUS;
export const NATIVE = process.env.SHBAKE_BIN ?? join(ROOT, "target/debug/shbake");

export function scratch(): string {
  const folder = fs.mkdtempSync(join(tmpdir(), "shbake-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An empty folder in which the package has been installed. */
export function installed(): string {
  const [folder, packs] = [scratch(), join(ROOT, "target/web")];
  const pack = fs.readdirSync(packs).filter((name) => name.endsWith(".tgz"))[0];
  fs.writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", join(packs, pack)], { cwd: folder });
  return folder;
}

export function native(...words: string[]): Buffer {
  return execFileSync(NATIVE, [...words, "--device=cpu", "--quiet"]);
}

export function nativeJson(...words: string[]) {
  return JSON.parse(native(...words, "--format=json").toString());
}

/** As a share of the largest expected number. */
export function assertClose(found: number[][], expected: number[][], tolerance: number, name = ""): void {
  const [ours, theirs] = [found.flat(), expected.flat()];
  const error = Math.max(...theirs.map((value, at) => Math.abs(value - ours[at]))) / Math.max(...theirs.map(Math.abs));
  assert.ok(ours.length === theirs.length && error <= tolerance, `${name} is off by ${error}`);
}

/** A digest of each. */
export function filesIn(folder: string): Record<string, string> {
  const digest = (name: string) => createHash("sha256").update(fs.readFileSync(join(folder, name))).digest("hex");
  const isFile = (name: string) => fs.statSync(join(folder, name)).isFile();
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(names.map((name) => [name, isFile(name) ? digest(name) : "a folder"]));
}

/** A Radiance panorama with a photograph's noise, and so without long runs. */
export function noisyMap(width: number): Buffer {
  let seed = 1;
  const noise = () => (seed = (seed * 48271) % 0x7fffffff) % 12;
  const line = () => {
    const planes = [140, 170, 220, 0].flatMap((level) =>
      Array.from({ length: width / 64 }, () => (level ? [64, ...Array.from({ length: 64 }, () => level + noise())] : [192, 128])),
    );
    return Buffer.from([2, 2, width >> 8, width & 255, ...planes.flat()]);
  };
  const lines = Array.from({ length: 16 }, line);
  const header = Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${width / 2} +X ${width}\n`);
  return Buffer.concat([header, ...Array.from({ length: width / 2 }, (_, row) => lines[row % 16])]);
}

export function launch(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium")).find(fs.existsSync);
  assert.ok(executablePath, "this test needs chromium on the PATH");
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}
