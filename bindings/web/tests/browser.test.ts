// The page as a user works it, and the installed package in a Vite build, in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { build, preview } from "vite";

import * as support from "./support";

const { CASES, CORPUS, NATIVE, ROOT, SAMPLE, assertClose, nativeJson } = support;
const browser = await support.launch();
after(() => browser.close());

/** Serves a folder, and opens it in a page on which any uncaught error or foreign request fails the test. */
async function visit(outDir: string, use: (page: Page, requests: string[]) => Promise<void>): Promise<void> {
  const server = await preview({ configFile: false, build: { outDir }, preview: { port: 0 }, logLevel: "error" });
  const origin = server.resolvedUrls?.local[0] ?? assert.fail();
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const [page, faults, requests] = [await context.newPage(), [] as string[], [] as string[]];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(String(error)));
  context.on("request", (request) => {
    requests.push(request.url());
    if (request.method() !== "GET" || !request.url().includes(origin)) faults.push(request.url());
  });
  try {
    await page.goto(origin);
    await use(page, requests);
    assert.deepEqual(faults, []);
  } finally {
    await Promise.all([context.close(), server.close()]);
  }
}

const onPage = (use: (page: Page) => Promise<void>) =>
  visit(join(ROOT, "target/web/page"), (page) => shown(page, "sun_and_sky.exr").then(() => use(page)));

async function shown(page: Page, name: string): Promise<void> {
  await page.locator("#name", { hasText: name }).waitFor();
  await page.locator("#work").waitFor({ state: "hidden" });
}

async function drop(page: Page, name: string, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [name, bytes.toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Builds a user's project whose script sets `window.result`, and gives that. */
async function inViteBuild(project: string, script: string, check?: (requests: string[]) => void) {
  fs.writeFileSync(join(project, "main.js"), `${script}\nwindow.result = result;`);
  fs.writeFileSync(join(project, "index.html"), '<script type="module" src="main.js"></script>');
  await build({ root: project, configFile: false, logLevel: "error" });
  let result: number[][] = [];
  await visit(join(project, "dist"), async (page, requests) => {
    result = await (await page.waitForFunction("window.result")).jsonValue() as number[][];
    check?.(requests);
  });
  return result;
}

/** Follows a script that has loaded `scene`. Its result is what white planes show that face the six axes. */
const PLANES = `
const target = new THREE.WebGLRenderTarget(1, 1, { type: THREE.FloatType });
const camera = new THREE.PerspectiveCamera(1);
const white = new THREE.MeshPhysicalMaterial({ specularIntensity: 0 });
scene.add(camera.add(new THREE.Mesh(new THREE.PlaneGeometry().translate(0, 0, -1), white)));
const result = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]].map((normal) => {
  const pixel = new Float32Array(4);
  camera.lookAt(new THREE.Vector3(...normal).negate());
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel);
  return [...pixel.subarray(0, 3)];
});`;
const STAGE = `import * as THREE from "three";
const [renderer, scene] = [new THREE.WebGLRenderer(), new THREE.Scene()];`;

function withThree(): string {
  const project = support.installed();
  fs.symlinkSync(join(ROOT, "bindings/web/node_modules/three"), join(project, "node_modules/three"));
  return project;
}

/** The same planes by the native command's lights, which owe nothing to the textures. */
function planesByLights(map: string, ...flags: string[]): number[][] {
  const { lights } = nativeJson("lights", map, "--for=three", "--count=1024", ...flags);
  return [0, 1, 2, 3, 4, 5].map((face) =>
    [0, 1, 2].map((channel) =>
      (lights as { direction: number[]; irradiance: number[] }[]).reduce((sum, { direction, irradiance }) => {
        return sum + (irradiance[channel] * Math.max(direction[face >> 1] * (face % 2 ? -1 : 1), 0)) / Math.PI;
      }, 0),
    ),
  );
}

test("a dropped map is changed, downloaded, and lights three.js", () =>
  onPage(async (page) => {
    const [map, project] = [CORPUS ? `${CORPUS}/spruit_sunrise_1k.hdr` : SAMPLE, withThree()];
    const name = "-it's <img src=x onerror=fail()> $HOME.hdr";
    await drop(page, name, fs.readFileSync(map));
    await shown(page, name);
    const picture = () => page.locator("#mattes canvas").first().evaluate((it: HTMLCanvasElement) => it.toDataURL());
    const before = await picture();
    await page.getByLabel("Turn").fill("70");
    await page.getByLabel("Blue").fill("0.5");
    await page.getByLabel("Exposure").press("ArrowLeft");
    await page.getByLabel("Take out the sun").press("Space");
    await page.locator("#command", { hasText: "--extract-sun" }).waitFor();
    assert.notEqual(await picture(), before);
    assert.ok(Number((await page.innerText("#agreement")).match(/[\d.]+/)) < 1.5);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download" }).press("Enter");
    for (const [path, bytes] of Object.entries(unzipSync(fs.readFileSync(await (await download).path())))) {
      fs.mkdirSync(dirname(join(project, path)), { recursive: true });
      fs.writeFileSync(join(project, path), bytes);
    }

    const [shell, copied] = [support.scratch(), {} as Record<string, string>];
    for (const what of ["commands", "coefficients", "recipe"]) {
      await page.getByLabel(`Copy the ${what}`).click();
      await page.getByLabel(`Copy the ${what}`).getByText("Copied").waitFor();
      copied[what] = await page.evaluate(() => navigator.clipboard.readText());
    }
    fs.copyFileSync(map, join(shell, name));
    const env = { PATH: `${dirname(NATIVE)}:${process.env.PATH}`, SHBAKE_DEVICE: "cpu" };
    execFileSync("sh", ["-ec", copied.commands], { cwd: shell, env, stdio: "pipe" });
    assert.deepEqual(support.filesIn(join(project, "sky")), support.filesIn(join(shell, "sky")));
    const expected = JSON.parse(fs.readFileSync(join(shell, "sky.json"), "utf8"));
    assertClose(JSON.parse(copied.coefficients).coefficients, expected.coefficients, 1e-5);

    const edits = ["--rotate=70", "--tint=1,1,0.5", "--exposure=-0.1"];
    assertClose(await inViteBuild(project, STAGE + copied.recipe + PLANES), planesByLights(map, ...edits), 0.02);
  }));

test("the sun's mark is on the sun, and the harmonics' sphere is the true one", () =>
  onPage(async (page) => {
    await page.getByLabel("Turn").fill("-100");
    await page.getByLabel("Take out the sun").check();
    await page.locator("#command", { hasText: "--extract-sun" }).waitFor();
    const [marked, differing, lit] = await page.evaluate(`{
      const { left, top } = document.getElementById("sun").style;
      const read = (selector, ...box) => document.querySelector(selector).getContext("2d").getImageData(...box).data;
      const reds = (view) => Math.max(...read("[data-view=" + view + "]", 40, 40, 144, 144).filter((_, at) => at % 4 === 0));
      [read("#sky", parseFloat(left) * 10.24, parseFloat(top) * 5.12, 1, 1)[0], reds("difference"), reds("truth")];
    }`) as number[];
    assert.ok(marked > 250 && lit > 100 && differing < lit / 3, `${[marked, differing, lit]}`);
  }));

test("bad files get the library's message, and the page goes on", () =>
  onPage(async (page) => {
    await drop(page, "cut.exr", fs.readFileSync(SAMPLE).subarray(0, 999));
    await page.getByRole("alert").getByText(/^cut.exr: .*truncated/).waitFor();
    await page.setInputFiles("#files", join(CASES, "transparent_ground.png"));
    await page.getByRole("alert").getByText("over-black").waitFor();
    await page.getByLabel("Alpha").selectOption("over-black");
    await shown(page, "transparent_ground.png");
    const faces = support.scratch();
    support.native("convert", SAMPLE, "--to=faces", "-o", faces);
    fs.writeFileSync(join(faces, "readme.txt"), "A sky.");
    await page.setInputFiles("#files", fs.readdirSync(faces).map((name) => join(faces, name)));
    await shown(page, "px.exr");
    const buffer = Buffer.concat([Buffer.from("PF\n4 2\n-1\n"), Buffer.alloc(96)]);
    await page.setInputFiles("#files", { name: "black.pfm", mimeType: "", buffer });
    await page.locator("#warnings", { hasText: "is black" }).waitFor();
    await page.setViewportSize({ width: 320, height: 640 });
    for (const { engine } of await page.locator("#engine option").evaluateAll((all) => all.map((it) => ({ engine: it.getAttribute("value") })))) {
      await page.getByLabel("Engine").selectOption(engine);
      await page.locator("#command", { hasText: `--for ${engine}` }).waitFor();
      assert.ok((await page.innerText("#recipe")).length > 40, `${engine}`);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);
    }
    assert.ok(await page.getByRole("alert").isHidden());
  }));

test("an 8k map loads while the page keeps answering, and can be cancelled", () =>
  onPage(async (page) => {
    const map = join(support.scratch(), "8k.hdr");
    fs.writeFileSync(map, support.noisyMap(8192));
    await page.setInputFiles("#files", map);
    await page.locator("progress[value]").waitFor();
    await page.getByLabel("Turn").fill("45");
    await page.locator("#command", { hasText: "sun_and_sky.exr --for three --rotate 45" }).waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
    await shown(page, "sun_and_sky.exr");
    await page.setInputFiles("#files", map);
    await shown(page, "8k.hdr");
    assert.match(await page.innerText("#facts"), /8192 × 4096/);
    await page.getByText("How the map is read").click();
    await page.getByLabel("Colour space").selectOption("acescg");
    await page.keyboard.press("Escape");
    await shown(page, "8k.hdr");
    assert.equal(await page.getByLabel("Colour space").inputValue(), "");
  }));

test("the package works in a Vite build, and loads only what a job needs", async () => {
  const project = withThree();
  fs.copyFileSync(SAMPLE, join(project, "sky.exr"));
  const map = `import url from "./sky.exr?url"; const map = await (await fetch(url)).blob();`;
  const modules = (...names: string[]) => (requests: string[]) =>
    assert.deepEqual(requests.flatMap((url) => url.match(/\w+(?=_bg.*wasm$)/) ?? []), names);
  const baking = `import { bake } from "shbake"; ${map} const result = (await bake(map)).coefficients;`;
  assertClose(await inViteBuild(project, baking, modules("bake")), nativeJson(SAMPLE).coefficients, 1e-5);
  const lighting = `import { ibl } from "shbake"; import { loadEnvironment } from "shbake/three"; ${map} ${STAGE}
    await loadEnvironment(renderer, scene, await ibl(map, { for: "three", extractSun: true, size: 64 })); ${PLANES}`;
  assertClose(await inViteBuild(project, lighting, modules("textures")), planesByLights(SAMPLE), 0.02);
});
