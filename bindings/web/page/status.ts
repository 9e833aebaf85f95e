// The one job that is running, and the last error.

import type { MapOptions } from "shbake";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

let running: AbortController | undefined;

element("cancel").onclick = () => running?.abort();
addEventListener("keydown", ({ key }) => key === "Escape" && running?.abort());

/** Whether the message asks for an option of reading. */
export function needsChoice(error: unknown): boolean {
  return /`(layout|colorSpace|decode|badTexels|layer)`/.test((error as Error).message);
}

export function showError(error: unknown): void {
  const [{ message }, isChoice] = [error as Error, needsChoice(error)];
  element("error").textContent = isChoice ? `${message}. The choices are under “How the map is read”.` : message;
  element("error").hidden = false;
  element("error").scrollIntoView({ block: "nearest" });
  if (isChoice) element<HTMLDetailsElement>("reading").open = true;
}

/** Shows a job's progress, and its error. It takes the place of any job that is running. */
export async function work(doing: string, job: (watch: MapOptions) => Promise<void>): Promise<void> {
  running?.abort();
  const own = (running = new AbortController());
  const bar = element<HTMLProgressElement>("progress");
  bar.removeAttribute("value");
  element("doing").textContent = doing;
  [element("work").hidden, element("error").hidden] = [false, true];
  try {
    await job({ signal: own.signal, onProgress: (share) => (bar.value = share) });
  } catch (error) {
    if (!own.signal.aborted) showError(error);
  }
  if (running === own) element("work").hidden = true;
}
