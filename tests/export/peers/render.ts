// Renders skies and spheres with one engine in headless Chromium, and prints what it measured.
// Usage: node --import tsx render.ts CHROMIUM ENGINE FOLDER
// FOLDER holds the maps, and `jobs.json` with the exports for each of them.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";
import { chromium } from "playwright-core";

import type { Job } from "./page/measure";

const [executablePath, engine, folder] = process.argv.slice(2);
const jobs = JSON.parse(readFileSync(join(folder, "jobs.json"), "utf8")) as Job[];
const bundle = await build({
  entryPoints: [fileURLToPath(new URL(`page/${engine}.ts`, import.meta.url))],
  bundle: true,
  external: ["node:*"],
  write: false,
});

const browser = await chromium.launch({
  executablePath,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
// An engine that waits for a texture or a shader which failed would wait for ever.
const deadline = setTimeout(() => void browser.close(), 240_000);
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.error(message.text()));
  page.on("pageerror", (error) => console.error(error));
  // Every request is answered from the folder, so the test needs no server and no network.
  await page.route("**/*", (route) => {
    const name = basename(new URL(route.request().url()).pathname);
    return name === ""
      ? route.fulfill({ contentType: "text/html", body: "<canvas></canvas>" })
      : route.fulfill({ path: join(folder, name) });
  });
  await page.goto("http://peers.test/");
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  console.log(JSON.stringify(await page.evaluate((jobs) => window.measure(jobs), jobs)));
} finally {
  clearTimeout(deadline);
  await browser.close();
}
