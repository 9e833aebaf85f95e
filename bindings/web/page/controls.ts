// The forms, as the package's options, and the ways to give the page files.

import { COLOR_SPACES, ENGINES, type Engine, type HarmonicsOptions, LAYOUTS, type MapOptions, type Triple } from "shbake";

import { titleOf } from "./exports";
import { element } from "./status";

export const editForm = element<HTMLFormElement>("edits");
export const readForm = element<HTMLFormElement>("read");
const engineMenu = element<HTMLSelectElement>("engine");
const input = (name: string) => editForm.elements.namedItem(name) as HTMLInputElement;

engineMenu.append(...ENGINES.map((engine) => new Option(titleOf(engine), engine)));
for (const [name, values] of Object.entries({
  layout: LAYOUTS,
  colorSpace: COLOR_SPACES,
  decode: ["opaque", "over-black", "rgbm:6", "rgbm:7", "rgbm:16", "rgbd", "rgbe", "rgbp"],
  badTexels: ["fill", "limit"],
})) {
  (readForm.elements.namedItem(name) as HTMLSelectElement).append(...values.map((value) => new Option(value)));
}
readForm.onsubmit = editForm.onsubmit = (event) => event.preventDefault();

export function chosenEngine(): Engine {
  return engineMenu.value as Engine;
}

export function chosenReading(): MapOptions {
  return Object.fromEntries([...new FormData(readForm)].filter(([, value]) => value !== ""));
}

export function showReading(read: MapOptions): void {
  readForm.reset();
  for (const [name, value] of Object.entries(read)) (readForm.elements.namedItem(name) as HTMLInputElement).value = value;
}

/** What is at its default is left out, so that the command line stays short. */
export function chosenEdits(): HarmonicsOptions & { rotate?: number } {
  const tint = ["red", "green", "blue"].map((name) => input(name).valueAsNumber) as Triple;
  return {
    extractSun: input("extractSun").checked,
    rotate: input("rotate").valueAsNumber || undefined,
    tint: tint.some((factor) => factor !== 1) ? tint : undefined,
    exposure: input("exposure").valueAsNumber || undefined,
    dering: input("dering").checked,
  };
}

export function onEdit(listener: () => void): void {
  const changed = () => {
    for (const output of editForm.querySelectorAll("output")) {
      const { name, valueAsNumber: value } = output.previousElementSibling as HTMLInputElement;
      output.textContent = name === "rotate" ? `${value}°` : value.toFixed(name === "exposure" ? 1 : 2);
    }
    listener();
  };
  editForm.oninput = engineMenu.onchange = changed;
  editForm.onreset = () => setTimeout(changed);
  const panorama = element("panorama");
  panorama.onpointerdown = ({ clientX: from, pointerId }) => {
    const start = input("rotate").valueAsNumber;
    panorama.setPointerCapture(pointerId);
    panorama.onlostpointercapture = () => (panorama.onpointermove = null);
    panorama.onpointermove = ({ clientX }) => {
      const yaw = start - (360 * (clientX - from)) / panorama.clientWidth;
      input("rotate").valueAsNumber = Math.round(yaw - 360 * Math.round(yaw / 360));
      changed();
    };
  };
  changed();
}

export function onFiles(listener: (files: File[]) => void): void {
  const chooser = element<HTMLInputElement>("files");
  const take = (files: File[]) => files.length > 0 && listener(files);
  chooser.onchange = () => {
    take([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
    });
  }
  addEventListener("drop", async ({ dataTransfer }) => {
    const [files, entry] = [[...(dataTransfer?.files ?? [])], dataTransfer?.items[0]?.webkitGetAsEntry()];
    take(files.length === 1 && entry?.isDirectory ? await filesIn(entry as FileSystemDirectoryEntry) : files);
  });
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const entries = await new Promise<FileSystemEntry[]>((resolve) => folder.createReader().readEntries(resolve));
  const files = entries.filter(({ isFile, name }) => isFile && !name.startsWith(".")) as FileSystemFileEntry[];
  return Promise.all(files.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}
