// The words of `npx shbake`, as one call.

import { parseArgs } from "node:util";

import { type Format, ShbakeError } from "./types.js";

export const USAGE = `Usage:
  shbake MAP [-o FILE]...          harmonics, in each file's format or as a table
  shbake MAP... --out-dir DIR      those of many maps, as DIR/<stem>.sh9
  shbake ibl MAP... --out-dir DIR  reflections and a skybox; of several maps, in DIR/<stem>

A map is an image, or a folder of six faces. The native command has more jobs, and is faster.`;

export interface Call {
  inputs: string[];
  outputs: string[];
  formats: Format[];
  folder?: string;
  force: boolean;
  quiet: boolean;
  keywords: object;
}

export function wrong(message: string): never {
  throw new ShbakeError("invalid-argument", message);
}

/** `flags` are the library's, each with whether it is a switch. For --help it gives the text. */
export function callOf(words: string[], flags: [boolean, string][]): Call | string {
  const isBake = flags.some(([, name]) => name === "format");
  const own: typeof flags = [[false, "out-dir"], [true, "force"], [true, "quiet"], [true, "help"]];
  const all = [...flags, ...own, ...(isBake ? [[false, "output"] as const] : [])];
  const option = ([isSwitch, name]: (typeof all)[number]) => {
    const short = ["output", "quiet", "help"].includes(name) && { short: name[0] };
    return [name, { type: isSwitch ? "boolean" : "string", multiple: true, ...short }];
  };
  // `parseArgs` would take the value of `--exposure -1` or `--axes -x,y,z` for a flag.
  const args: string[] = [];
  for (const word of words) {
    const takesValue = all.some(([isSwitch, name]) => !isSwitch && args.at(-1) === `--${name}`);
    args.push(takesValue && /^-[\d.xyz]/.test(word) ? `${args.pop()}=${word}` : word);
  }
  const parsed = parseArgs({ args, options: Object.fromEntries(all.map(option)), allowPositionals: true });
  const { output = [], format = [], only, help, ...single } = parsed.values as Record<string, unknown[]>;
  if (help) return `${USAGE}\n\nFlags: ${all.map(([, name]) => `--${name}`).join(" ")}`;
  if (parsed.positionals.length === 0) wrong(`there is no input\n\n${USAGE}`);
  const once = ([name, values]: [string, unknown[]]) =>
    values.length > 1 ? wrong(`--${name} is given twice; keep one`) : [name, values[0]];
  const { "out-dir": folder, force, quiet, ...keywords } = Object.fromEntries(Object.entries(single).map(once));
  if (folder !== undefined && output.length > 0) wrong("-o cannot go with --out-dir; keep one");
  const [outputs, formats] = [output as string[], format as Format[]];
  return { inputs: parsed.positionals, outputs, formats, folder, force, quiet, keywords: { ...keywords, only } };
}
