// Files on the disk for `npx shbake`: each is the old one or the whole new one, and no map is replaced.

import * as fs from "node:fs";
import { basename, dirname, join, sep } from "node:path";

import { type Manifest, ShbakeError } from "./types.js";

export function refuse(file: string, cause: string): never {
  throw new ShbakeError("invalid-argument", `${file}: ${cause}`);
}

export function startOf(file: string): Uint8Array {
  const [start, descriptor] = [new Uint8Array(32), fs.openSync(file, "r")];
  const length = fs.readSync(descriptor, start);
  fs.closeSync(descriptor);
  return start.subarray(0, length);
}

export function isFile(path: string): boolean {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

export function refuseInputs(outputs: string[], inputs: string[]): void {
  const identity = (file: string) => {
    const { dev, ino } = fs.statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  };
  const read = new Set(inputs.map(identity));
  const clash = outputs.find((output) => isFile(output) && read.has(identity(output)));
  if (clash) refuse(clash, "this output is also an input; choose another");
}

/** The files that a folder's manifest lists, with its own. */
export function ownedIn(folder: string): string[] {
  try {
    const manifest = JSON.parse(fs.readFileSync(join(folder, "manifest.json"), "utf8")) as Manifest;
    const names = Object.values(manifest).flatMap((part) => (part?.files ?? []) as string[]);
    // Neither `..` nor a link may lead out of the folder.
    const inside = join(fs.realpathSync(folder), sep);
    const isInside = (name: string) =>
      isFile(join(folder, name)) && join(fs.realpathSync(dirname(join(folder, name))), sep).startsWith(inside);
    return manifest.convention && "source" in manifest ? [...names.filter(isInside), "manifest.json"] : [];
  } catch {
    return [];
  }
}

/** With its own folder, once that is empty. */
export function removeFrom(folder: string, name: string): void {
  fs.rmSync(join(folder, name), { force: true });
  const parent = join(folder, dirname(name));
  if (fs.readdirSync(parent).length === 0) fs.rmdirSync(parent);
}

/** No file is replaced until all are on the disk, and then in the order given. */
export function writeAll(files: [string, Uint8Array][]): void {
  const staged: [string, string][] = [];
  try {
    for (const [path, bytes] of files) {
      if (fs.existsSync(path) && !isFile(path)) refuse(path, "this is not a file; choose another output");
      const target = isFile(path) ? fs.realpathSync(path) : path;
      const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
      fs.mkdirSync(dirname(target), { recursive: true });
      staged.push([temporary, target]);
      const mode = isFile(target) ? fs.statSync(target).mode : undefined;
      fs.writeFileSync(temporary, bytes, { mode, flush: true });
    }
    for (const [temporary, target] of staged) fs.renameSync(temporary, target);
  } finally {
    for (const [temporary] of staged) fs.rmSync(temporary, { force: true });
  }
}
