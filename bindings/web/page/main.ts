// The page: a map is baked once, and each edit is then applied to its stored light and drawn.

import { type Light, type MapOptions, type Remarks, type Triple, bake, ibl } from "shbake";

import sample from "../../../assets/sun_and_sky.exr?url";
import { chosenEdits, chosenEngine, chosenReading, onEdit, onFiles, readForm, showReading } from "./controls";
import { FOLDER, commandLines, recipeOf, zipped } from "./exports";
import { type BakedMap, bakeMap, errorOf } from "./map";
import { type Look, Painter } from "./painter";
import { element, needsChoice, showError, work } from "./status";

const canvases = document.querySelectorAll("canvas");
let painter: Painter | undefined;
let map: BakedMap | undefined;
/** The last that were given, which may have failed for want of a choice. */
let given: File[] = [];
let latest: MapOptions | undefined;
let [isStale, isRefreshing] = [false, false];

const nameOf = (files: File[]) => files.map(({ name }) => name).join(", ");

function open(files: File[]): Promise<void> {
  const read = (latest = chosenReading());
  given = files;
  return work(`Reading ${files.length > 1 ? `${files.length} files` : nameOf(files)}`, async (watch) => {
    try {
      map = await bakeMap(files, read, watch);
    } catch (error) {
      // Unless a choice can mend it, the form goes back to the map that is still shown.
      if (map && latest === read && !needsChoice(error)) {
        given = map.files;
        showReading(map.read);
      }
      throw error;
    }
    describe(map);
    await refresh();
  });
}

function describe({ files, lighting }: BakedMap): void {
  const { layout, width, height } = lighting.source;
  element("name").textContent = nameOf(files);
  element("facts").textContent = `${width} × ${height} ${layout}. ${lighting.sun ? "" : "It has no sun. "}Drag it to turn it.`;
  element<HTMLButtonElement>("download").disabled = false;
  list(lighting);
}

function list({ warnings, notes }: Omit<Remarks, "inputs">): void {
  const item = (textContent: string) => Object.assign(document.createElement("li"), { textContent });
  element("warnings").replaceChildren(...[...warnings.map(({ message }) => message), ...notes].map(item));
}

/** Edits that come while it is at work are shown together, once it is done. */
async function refresh(): Promise<void> {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isStale && map) {
    isStale = false;
    await show(map).catch(showError);
  }
  isRefreshing = false;
}

async function show(map: BakedMap): Promise<void> {
  const [chosen, engine] = [chosenEdits(), chosenEngine()];
  const { extractSun, ...edits } = chosen;
  const stored = map.stored[Number(extractSun)];
  const lighting = await bake(stored, { ...edits, quantity: "polynomial" });
  const { files } = await bake(stored, { ...edits, for: engine, format: "json" });

  const gain = (edits.tint ?? [1, 1, 1]).map((factor) => factor * 2 ** (edits.exposure ?? 0)) as Triple;
  const [yaw, { steps, code }] = [edits.rotate ?? 0, recipeOf(engine)];
  const error = (100 * errorOf(map, yaw, gain, lighting)).toFixed(1);
  const advice = map.lighting.sun && !extractSun ? " Take out the sun to get closer." : "";
  element("agreement").textContent = `The harmonics are ${error}% off the true irradiance (RMS).${advice}`;
  element("harmonics").textContent = lighting.sun ? "Harmonics and sun" : "Harmonics";
  // A browser would break a line at the dashes of a flag.
  const unbroken = (word: string) => (word.trim() ? Object.assign(document.createElement("span"), { textContent: word }) : word);
  const commands = commandLines(map.files, { ...map.read, for: engine, ...chosen });
  element("command").replaceChildren(...commands.split(/(\s)/).map(unbroken));
  element("coefficients").textContent = new TextDecoder().decode(files.json);
  element("steps").textContent = code ? steps : "";
  Object.assign(element("recipe"), { textContent: code ?? steps, className: code ? "" : "prose" });
  mark(map.lighting.sun, yaw);
  draw(map, { yaw, gain, lighting });
}

function mark(sun: Light | null, yaw: number): void {
  const marker = element("sun");
  marker.hidden = !sun;
  if (!sun) return;
  marker.style.left = `${(100 * ((900 - sun.azimuth_degrees - yaw) % 360)) / 360}%`;
  marker.style.top = `${50 - sun.elevation_degrees / 1.8}%`;
}

function draw(map: BakedMap, look: Look): void {
  if (!painter || painter.isLost) painter = new Painter();
  painter.draw(map, look, canvases);
}

function download({ files, read, lighting }: BakedMap): Promise<void> {
  const options = { ...read, ...chosenEdits(), for: chosenEngine(), name: FOLDER };
  return work("Baking the files", async (watch) => {
    const baked = await ibl(files, { ...options, ...watch });
    list({ warnings: baked.warnings, notes: lighting.notes });
    const href = URL.createObjectURL(await zipped(baked.files, watch.signal));
    Object.assign(document.createElement("a"), { href, download: `${FOLDER}-${options.for}.zip` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

for (const canvas of document.querySelectorAll<HTMLCanvasElement>("figure canvas")) {
  const ariaLabel = `A sphere: ${canvas.nextElementSibling?.textContent}`;
  Object.assign(canvas, { width: 224, height: 224, role: "img", ariaLabel });
}
for (const button of document.querySelectorAll<HTMLElement>("[data-copy]")) {
  button.onclick = async () => {
    const text = element(button.dataset.copy as string);
    // Only a secure page has a clipboard. Elsewhere the text is left selected.
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard?.writeText(text.textContent).catch(showError);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
}
element("download").onclick = () => map && download(map);
readForm.onchange = () => open(given);
onEdit(refresh);
onFiles((files) => {
  readForm.reset();
  void open(files);
});
fetch(sample)
  .then((response) => response.blob())
  .then((blob) => given.length === 0 && void open([new File([blob], "sun_and_sky.exr")]), showError);
