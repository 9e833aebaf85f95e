// Each job runs in a worker. To cancel it, the worker is ended.

import { type Runner, apiOver } from "./api.js";
import type { Reply } from "./modules.js";
import { ShbakeError } from "./types.js";
import type { Message } from "./worker.js";

/** WebAssembly's memory never shrinks, so a worker that has nothing to do is soon ended. */
const IDLE_MILLISECONDS = 30_000;

const idle = new Map<Worker, ReturnType<typeof setTimeout>>();

function takeWorker(): Worker {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
}

function rest(worker: Worker): void {
  const end = () => idle.delete(worker) && worker.terminate();
  idle.set(worker, setTimeout(end, IDLE_MILLISECONDS));
}

const inWorker: Runner = (request, { onProgress, signal }) => {
  const worker = takeWorker();
  const listening = new AbortController();
  let isSound = false;
  const reply = new Promise<Reply>((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: listening.signal });
    worker.onerror = () => reject(new ShbakeError("io", "cannot start the worker; check that it is served"));
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if ("share" in data) {
        try {
          onProgress?.(data.share);
        } catch (error) {
          reject(error);
        }
      } else {
        isSound = !("code" in data && data.code === "internal");
        if ("code" in data) reject(new ShbakeError(data.code, data.message));
        else resolve(data);
      }
    };
    worker.postMessage(request);
  });
  return reply.finally(() => {
    listening.abort();
    if (isSound) rest(worker);
    else worker.terminate();
  });
};

export * from "./types.js";
export const { bake, suns, ibl, planIbl, cubes } = apiOver(inWorker);
