#!/usr/bin/env node
// `npx shbake`: the native command's `bake` and `ibl`, with the same flags.

import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, parse, resolve } from "node:path";

import { apiOver } from "./api.js";
import { type Call, USAGE, callOf, wrong } from "./arguments.js";
import { inThread } from "./in-thread.js";
import { load, translated } from "./modules.js";
import { identityOf, isFile, ownedIn, refuse, refuseInputs, removeFrom, startOf, writeAll } from "./outputs.js";
import { type Format, type Remarks, ShbakeError } from "./types.js";

const OTHER_COMMANDS = ["build", "info", "lights", "cdf", "preview", "convert", "pack", "shading", "devices"];

const wasm = await load("bake", readFile);
const { bake, ibl, planIbl } = apiOver(inThread, "flag");

interface Job {
  input: string;
  files: string[];
  /** The identities of every job's files, which no output may be. */
  allFiles: Set<string>;
}

function filesOf(input: string): string[] {
  if (!fs.existsSync(input)) throw new ShbakeError("io", `${input}: no such file; check the path`);
  if (!fs.statSync(input).isDirectory()) return [input];
  const isImage = (name: string) => isFile(join(input, name)) && wasm.is_image(name, startOf(join(input, name)));
  const images = fs.readdirSync(input).filter((name) => !name.startsWith(".") && isImage(name));
  try {
    return translated(() => wasm.faces_among(images, "flag")).map((name) => join(input, name));
  } catch (error) {
    throw new ShbakeError("layout", `${input}: ${(error as Error).message}`);
  }
}

const read = (files: string[]) => files.map((name) => ({ name, bytes: fs.readFileSync(name) }));
const stemOf = (input: string) => (isFile(input) ? parse(input).name : basename(resolve(input)));

function tell(call: Call, input: string, { warnings, notes }: Remarks): void {
  if (call.quiet) return;
  for (const { message } of warnings) console.error(`warning: ${input}: ${message}`);
  for (const note of notes) console.error(`note: ${input}: ${note}`);
}

/** As many formats as outputs pair up in order. Otherwise extensions decide, or a lone format does. */
function targetsOf({ outputs, formats, folder }: Call, stem: string): [string, Format][] {
  const named = (format: Format) => `${stem}.${translated(() => wasm.extension_of(format))}`;
  if (folder !== undefined) {
    return (formats.length > 0 ? formats : (["sh9"] as const)).map((it) => [join(folder, named(it)), it]);
  }
  const paths = outputs.length > 0 ? outputs : ["-"];
  if (formats.length === paths.length) return paths.map((path, index) => [path, formats[index]]);
  if (formats.length > 1) wrong("the formats do not pair up with the outputs; give one --format for each -o");
  const formatOf = (path: string) =>
    formats[0] && !parse(path).ext ? formats[0] : path === "-" ? "table" : translated(() => wasm.format_of(path));
  return paths.map((path) => [path, formatOf(path) as Format]);
}

async function bakeOne(call: Call, { input, files, allFiles }: Job): Promise<void> {
  const targets = targetsOf(call, stemOf(input));
  const paths = targets.map(([path]) => path).filter((path) => path !== "-");
  refuseInputs(paths, allFiles);
  const image = !call.force && paths.find((path) => isFile(path) && wasm.is_image(path, startOf(path)));
  if (image) refuse(image, "this is an image; choose another name, or pass --force to replace it");
  const format = targets.map(([, format]) => format);
  const lighting = await bake(read(files), { ...call.keywords, format, name: stemOf(input) });
  tell(call, input, lighting);
  const bytesOf = (format: Format) => lighting.files[format] ?? wrong(`${format} is not one format; repeat --format`);
  writeAll(targets.flatMap(([path, format]) => (path === "-" ? [] : [[path, bytesOf(format)]])));
  for (const [path, format] of targets) if (path === "-") process.stdout.write(bytesOf(format));
}

async function iblOne(call: Call, { input, files, allFiles }: Job): Promise<void> {
  const top = call.folder ?? wrong("the folder is missing; add --out-dir DIR");
  const folder = call.inputs.length === 1 ? top : join(top, stemOf(input));
  const options = { ...call.keywords, name: basename(resolve(folder)) };
  const [{ names }, owned] = [await planIbl(options), ownedIn(folder)];
  const within = (name: string) => join(folder, name);
  refuseInputs([...names, ...owned].map(within), allFiles);
  const stranger = !call.force && names.find((name) => !owned.includes(name) && fs.existsSync(within(name)));
  if (stranger) refuse(within(stranger), "no manifest of shbake's lists this file; choose another --out-dir, or pass --force");
  const baked = await ibl(read(files), options);
  tell(call, input, baked);
  writeAll(names.map((name) => [within(name), baked.files[name]]));
  const kept = names.map((name) => name.toLowerCase());
  owned.filter((name) => !kept.includes(name.toLowerCase())).forEach((name) => removeFrom(folder, name));
  if (baked.howToLoad && !call.quiet) console.error(`${folder}: ${baked.howToLoad}`);
}

async function main(words: string[]): Promise<void> {
  const [first] = words;
  if (OTHER_COMMANDS.includes(first)) wrong(`${first} needs the native command, or the Python package`);
  if (first === "help") return console.log(USAGE);
  if (first === "--version" || first === "-V") {
    return console.log(`shbake ${JSON.parse(fs.readFileSync(new URL("../package.json", import.meta.url), "utf8")).version}`);
  }
  const kind = first === "ibl" ? "ibl" : "bake";
  const call = callOf(words.slice(Number(first === kind)), JSON.parse(wasm.flags(kind)));
  if (typeof call === "string") return console.log(call);
  const [{ inputs, folder }, one] = [call, kind === "ibl" ? iblOne : bakeOne];
  if (inputs.length === 1 || folder === undefined) {
    const files = inputs.flatMap(filesOf);
    if (inputs.length > 1 && files.length > 6) wrong("these are more than one map; add --out-dir to bake each on its own");
    return one(call, { input: inputs.length > 1 ? dirname(inputs[0]) : inputs[0], files, allFiles: new Set(files.map(identityOf)) });
  }
  const stems = inputs.map((input) => stemOf(input).toLowerCase());
  const twin = inputs.find((_, index) => stems.indexOf(stems[index]) < index);
  if (twin) refuse(twin, "another input has this name, so their outputs would clash; rename one");
  // An input that fails does not stop the others.
  const found = await Promise.all(inputs.map((input) => (async () => filesOf(input))().catch(fail)));
  const allFiles = new Set(found.flatMap((files) => files ?? []).map(identityOf));
  for (const [index, files] of found.entries()) {
    if (files) await one(call, { input: inputs[index], files, allFiles }).catch(fail);
  }
}

function fail({ code = "", message }: ShbakeError): undefined {
  console.error(`error: ${message}`);
  process.exitCode = code === "invalid-argument" || code.startsWith("ERR_PARSE_ARGS") ? 2 : 1;
}

await main(process.argv.slice(2)).catch(fail);
