// What the user takes away: command lines, a recipe and a zip.

import { Zip, ZipPassThrough } from "fflate";
import type { Bytes, Engine, IblOptions } from "shbake";

import manual from "../../../docs/engines.md?raw";

export const FOLDER = "sky";

/** For a POSIX shell, in which nothing has a meaning between single quotes. */
function quoted(word: string): string {
  return /^[\w./,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function commandLines(files: File[], options: IblOptions): string {
  // A path cannot be taken for a flag, a list or a command.
  const inputs = files.map(({ name }) => quoted(/^\w.*\./.test(name) ? name : `./${name}`));
  const flags = Object.entries(options).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof value === "boolean" || value === undefined) return value ? [flag] : [];
    return [flag, quoted(String(value))];
  });
  const words = [...inputs, ...flags].join(" ");
  return `shbake ibl ${words} --out-dir ${FOLDER}\nshbake ${words} -o ${FOLDER}.json`;
}

function sectionOf(engine: Engine): { title: string; body: string } {
  const anchor = manual.split(`[\`${engine}\`](#`)[1].split(")")[0];
  const sections = manual.split(/^#+ /m).map((text) => ({ title: text.split("\n")[0], body: text }));
  return sections.filter(({ title }) => title.toLowerCase().replace(".", "") === anchor)[0];
}

export function titleOf(engine: Engine): string {
  return sectionOf(engine).title;
}

/** The engine's recipe in the manual: its steps in words, and any code. */
export function recipeOf(engine: Engine): { steps: string; code?: string } {
  const [, , steps, code] = sectionOf(engine).body.split(/^```.*\n/m);
  const plain = steps.replace(/\*\*|`|\[|\]\(.*?\)/g, "").replace(/(?<!\n)\n(?!\n)/g, " ");
  return { steps: plain.trim(), code: code?.trim() };
}

/** Most textures are compressed already. It pauses often, so that the page keeps answering. */
export async function zipped(files: Record<string, Bytes>, signal?: AbortSignal): Promise<Blob> {
  const PIECE = 4 << 20;
  const pieces: Bytes[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [name, bytes] of Object.entries(files)) {
    const entry = new ZipPassThrough(`${FOLDER}/${name}`);
    zip.add(entry);
    for (let at = 0; at < bytes.length; at += PIECE) {
      entry.push(bytes.subarray(at, at + PIECE), at + PIECE >= bytes.length);
      await new Promise((resolve) => setTimeout(resolve));
      signal?.throwIfAborted();
    }
  }
  zip.end();
  return new Blob(pieces, { type: "application/zip" });
}
