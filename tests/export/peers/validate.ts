// Prints what Khronos's validator finds in a glTF asset and in the files that it names.
// Usage: node --import tsx validate.ts FILE.gltf

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface Validator {
  validateBytes(bytes: Uint8Array, options: object): Promise<{ issues: unknown }>;
}

const validator = createRequire(import.meta.url)("gltf-validator") as Validator;
const read = async (path: string): Promise<Uint8Array> => new Uint8Array(await readFile(path));
const file = process.argv[2];
const report = await validator.validateBytes(await read(file), {
  externalResourceFunction: (uri: string) => read(join(dirname(file), uri)),
});
console.log(JSON.stringify(report.issues));
