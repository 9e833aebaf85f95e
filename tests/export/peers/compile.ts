// Compiles every shader in a folder in headless Chromium's WebGPU.
// Usage: node --import tsx compile.ts FOLDER

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "playwright-core";

const [folder] = process.argv.slice(2);
const shaders = readdirSync(folder).map((name) => ({
  name,
  code: readFileSync(join(folder, name), "utf8"),
}));
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-webgpu"],
});
try {
  const page = await browser.newPage();
  // WebGPU needs a secure origin. The request is answered here, so there is no server.
  await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("https://peers.test/");
  const faults = await page.evaluate(async (shaders) => {
    const adapter = await navigator.gpu.requestAdapter();
    if (!adapter) throw new Error("this Chromium has no WebGPU adapter");
    const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });
    const faults: string[] = [];
    for (const { name, code } of shaders) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      const error = messages.find(({ type }) => type === "error");
      if (error) faults.push(`${name}:${error.lineNum}: ${error.message}`);
    }
    return faults;
  }, shaders);
  faults.forEach((fault) => console.error(fault));
  console.log(`${shaders.length - faults.length} compiled`);
} finally {
  await browser.close();
}
