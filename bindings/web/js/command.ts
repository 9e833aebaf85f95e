#!/usr/bin/env node
// `npx shbake`: the native command's `bake` and `ibl`, with the same flags.

import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, parse, resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";

import { apiOver } from "./api.js";
import { inThread } from "./in-thread.js";
import { load, translated } from "./modules.js";
import { isFile, ownedIn, refuse, refuseInputs, removeFrom, startOf, writeAll } from "./outputs.js";
import { type Format, type Remarks, ShbakeError } from "./types.js";

const USAGE = `Usage:
  shbake MAP [-o FILE]...          harmonics, in each file's format or as a table
  shbake MAP... --out-dir DIR      those of many maps, as DIR/<stem>.sh9
  shbake ibl MAP... --out-dir DIR  reflections and a skybox; of several maps, in DIR/<stem>

A map is an image, or a folder of six faces. The native command has more jobs, and is faster.`;

const OTHER_COMMANDS = ["build", "info", "lights", "cdf", "preview", "convert", "pack", "shading", "devices"];

const wasm = await load("bake", readFile);
const { bake, ibl, planIbl } = apiOver(inThread, "flag");

interface Call {
  inputs: string[];
  output: string[];
  folder?: string;
  force: boolean;
  quiet: boolean;
  keywords: { format?: Format[] };
}

function wrong(message: string): never {
  throw new ShbakeError("invalid-argument", message);
}

function callOf(kind: string, words: string[]): Call | undefined {
  const flags = JSON.parse(wasm.flags(kind)) as [boolean, string][];
  const options: NonNullable<ParseArgsConfig["options"]> = {
    ...Object.fromEntries(flags.map(([isSwitch, name]) => [name, { type: isSwitch ? "boolean" : "string" }])),
    ...(kind === "bake" && {
      output: { type: "string", short: "o", multiple: true },
      format: { type: "string", multiple: true },
    }),
    "out-dir": { type: "string" },
    force: { type: "boolean" },
    quiet: { type: "boolean", short: "q" },
    help: { type: "boolean", short: "h" },
  };
  // `parseArgs` would take the number of `--exposure -1` for a flag.
  const args = words.join("\0").replace(/(^|\0)(--[a-z-]+)\0(?=-[\d.])/g, "$1$2=").split("\0").filter(Boolean);
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { output = [], "out-dir": folder, force = false, quiet = false, help, ...keywords } = values;
  if (help) return void console.log(`${USAGE}\n\nFlags of ${kind}: --${Object.keys(options).join(" --")}`);
  if (positionals.length === 0) wrong(`there is no input\n\n${USAGE}`);
  return { inputs: positionals, output, folder, force, quiet, keywords } as Call;
}

function filesOf(input: string): string[] {
  if (!fs.existsSync(input)) throw new ShbakeError("io", `${input}: no such file; check the path`);
  if (!fs.statSync(input).isDirectory()) return [input];
  const files = fs.readdirSync(input).filter((name) => !name.startsWith(".")).map((name) => join(input, name));
  const images = files.filter((file) => isFile(file) && wasm.is_image(file, startOf(file)));
  return images.length > 1 ? images : refuse(input, "this folder holds no cube; give a map, or a folder of six faces");
}

const read = (files: string[]) => files.map((name) => ({ name, bytes: fs.readFileSync(name) }));
const stemOf = (input: string) => (isFile(input) ? parse(input).name : basename(resolve(input)));

function tell(call: Call, input: string, { warnings, notes }: Remarks): void {
  if (call.quiet) return;
  for (const { message } of warnings) console.error(`warning: ${input}: ${message}`);
  for (const note of notes) console.error(`note: ${input}: ${note}`);
}

async function bakeOne(call: Call, input: string, files: string[]): Promise<void> {
  const { output, folder, keywords } = call;
  const given = keywords.format ?? [];
  const formats = given.length > 0 ? given : output.map((file) => translated(() => wasm.format_of(file)) as Format);
  if (formats.length === 0) formats.push(folder ? "sh9" : "table");
  if (output.length > 0 && formats.length !== output.length) wrong("give one --format for each -o, or none");
  const format = [...new Set(formats)];
  const lighting = await bake(read(files), { ...keywords, format });
  tell(call, input, lighting);
  const made = Object.entries(lighting.files);
  if (made.length < format.length) wrong("two of these formats share an extension; bake each on its own");
  if (!folder && output.length === 0) return made.forEach(([, bytes]) => process.stdout.write(bytes));
  const outputs = formats.map((each, index): [string, Uint8Array] => {
    const [extension, bytes] = made[format.indexOf(each)];
    return [folder ? join(folder, `${stemOf(input)}.${extension}`) : output[index], bytes];
  });
  const paths = outputs.map(([path]) => path);
  refuseInputs(paths, call.inputs.flatMap(filesOf));
  const image = !call.force && paths.find((path) => isFile(path) && wasm.is_image(path, startOf(path)));
  if (image) refuse(image, "this is an image; choose another name, or pass --force to replace it");
  writeAll(outputs);
}

async function iblOne(call: Call, input: string, files: string[]): Promise<void> {
  const top = call.folder ?? wrong("the folder is missing; add --out-dir DIR");
  const folder = call.inputs.length === 1 ? top : join(top, stemOf(input));
  const options = { ...(call.keywords as object), name: basename(resolve(folder)) };
  const [{ names }, owned] = [await planIbl(options), ownedIn(folder)];
  const within = (name: string) => join(folder, name);
  refuseInputs([...names, ...owned].map(within), call.inputs.flatMap(filesOf));
  const stranger = !call.force && names.find((name) => !owned.includes(name) && fs.existsSync(within(name)));
  if (stranger) refuse(within(stranger), "no manifest of shbake's lists this file; choose another --out-dir, or pass --force");
  const baked = await ibl(read(files), options);
  tell(call, input, baked);
  writeAll(names.map((name) => [within(name), baked.files[name]]));
  const kept = names.map((name) => name.toLowerCase());
  owned.filter((name) => !kept.includes(name.toLowerCase())).forEach((name) => removeFrom(folder, name));
  if (baked.howToLoad && !call.quiet) console.error(`${folder}: ${baked.howToLoad}`);
}

async function main([first, ...rest]: string[]): Promise<void> {
  if (OTHER_COMMANDS.includes(first)) wrong(`${first} needs the native command, or the Python package`);
  const kind = first === "ibl" ? "ibl" : "bake";
  const call = callOf(kind, first === kind ? rest : process.argv.slice(2));
  if (!call) return;
  const { inputs, folder, output } = call;
  if (folder && output.length > 0) wrong("-o cannot go with --out-dir; keep one");
  const one = kind === "ibl" ? iblOne : bakeOne;
  if (inputs.length === 1 || !folder) return one(call, inputs[0], inputs.flatMap(filesOf));
  const stems = inputs.map((input) => stemOf(input).toLowerCase());
  const twin = inputs.find((_, index) => stems.indexOf(stems[index]) < index);
  if (twin) refuse(twin, "another input has this name, so their outputs would clash; rename one");
  for (const input of inputs) await one(call, input, filesOf(input)).catch(fail);
}

function fail({ code = "", message }: ShbakeError): void {
  console.error(`error: ${message}`);
  process.exitCode = code === "invalid-argument" || code.startsWith("ERR_PARSE_ARGS") ? 2 : 1;
}

await main(process.argv.slice(2)).catch(fail);
