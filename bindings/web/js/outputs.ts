// Files on the disk for `npx shbake`: each is the old one or the whole new one, and no map is replaced.

import * as fs from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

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

/** The same for every path that leads to one file. */
export function identityOf(file: string): string {
  const { dev, ino } = fs.statSync(file, { bigint: true });
  return `${dev} ${ino}`;
}

export function refuseInputs(outputs: string[], inputs: Set<string>): void {
  const clash = outputs.find((output) => isFile(output) && inputs.has(identityOf(output)));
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

/** Where a path's links lead, whether or not a file is there yet. */
function targetOf(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(dirname(path), fs.readlinkSync(path))) : resolve(path);
}

/** Renaming would get round a file's own permissions, and would replace a device. */
function oldFileAt(path: string): fs.Stats | undefined {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) refuse(path, "this is not a file; choose another output");
  if (old && !(old.mode & 0o222)) throw new ShbakeError("io", `${path}: cannot write: it is read-only; make it writable`);
  if (old) fs.accessSync(path, fs.constants.W_OK);
  return old;
}

/** No file is replaced until all are on the disk, and then in the order given. Each keeps its mode. */
export function writeAll(files: [string, Uint8Array][]): void {
  const staged = new Map<string, string>();
  try {
    for (const [path, bytes] of files) {
      const [old, target] = [oldFileAt(path), targetOf(path)];
      if (staged.has(target)) refuse(path, "this output is named twice; keep one");
      const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
      fs.mkdirSync(dirname(target), { recursive: true });
      staged.set(target, temporary);
      fs.writeFileSync(temporary, bytes, { mode: old?.mode, flush: true });
      if (old) takeOver(temporary, old);
    }
    for (const [target, temporary] of staged) fs.renameSync(temporary, target);
  } finally {
    for (const temporary of staged.values()) fs.rmSync(temporary, { force: true });
  }
}

function takeOver(file: string, { uid, gid, mode }: fs.Stats): void {
  try {
    fs.chownSync(file, process.getuid?.() === 0 ? uid : -1, gid);
    fs.chmodSync(file, mode);
  } catch {
    // Only its members can give a file to a group. Another group gets no more than the umask allows.
  }
}
