// Renders skies and spheres with one engine in headless Chromium, and prints what it measured.
// Usage: node --import tsx render.ts CHROMIUM ENGINE FOLDER
// FOLDER holds the maps, `jobs.json` with the exports for each of them, and a snippet of the docs as
// `recipe.js`. What that loads is in FOLDER/sky.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";
import { chromium } from "playwright-core";

import type { Job } from "./page/measure";

const [executablePath, engine, folder] = process.argv.slice(2);
const jobs = JSON.parse(readFileSync(join(folder, "jobs.json"), "utf8")) as Job[];
const here = fileURLToPath(new URL(".", import.meta.url));
// WebGPU needs a secure origin.
const origin = "http://localhost";

// The snippet becomes a function of the names that it takes for granted.
const snippet = readFileSync(join(folder, "recipe.js"), "utf8").split("\n");
const recipe = [
  ...snippet.filter((line) => line.startsWith("import ")),
  "export default async function (given) {",
  "const { renderer, scene, app, material, sun, baked } = given; {",
  ...snippet.filter((line) => !line.startsWith("import ")),
  "}}",
].join("\n");
const bundle = await build({
  entryPoints: [join(here, `page/${engine}.ts`)],
  bundle: true,
  external: ["node:*"],
  nodePaths: [join(here, "node_modules")],
  define: { "import.meta.url": JSON.stringify(`${origin}/sky/`) },
  plugins: [
    {
      name: "recipe",
      setup(plugin) {
        plugin.onResolve({ filter: /^recipe$/ }, ({ path }) => ({ path, namespace: "recipe" }));
        plugin.onLoad({ filter: /./, namespace: "recipe" }, () => ({
          contents: recipe,
          resolveDir: folder,
        }));
      },
    },
  ],
  write: false,
});

const browser = await chromium.launch({
  executablePath,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--enable-unsafe-webgpu"],
});
// An engine that waits for a texture or a shader which failed would wait for ever.
const deadline = setTimeout(() => void browser.close(), 240_000);
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.error(message.text()));
  page.on("pageerror", (error) => console.error(error));
  // Every request is answered from the folder, so the test needs no server and no network.
  await page.route("**/*", (route) => {
    const name = decodeURIComponent(new URL(route.request().url()).pathname.slice(1));
    return name === ""
      ? route.fulfill({ contentType: "text/html", body: "<canvas></canvas>" })
      : route.fulfill({ path: join(folder, name) });
  });
  await page.goto(origin);
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  console.log(JSON.stringify(await page.evaluate((jobs) => window.measure(jobs), jobs)));
} finally {
  clearTimeout(deadline);
  await browser.close();
}
