// Runs jobs on the caller's thread, as Node.js does.

import { readFile } from "node:fs/promises";

import type { Runner } from "./api.js";
import { run } from "./modules.js";

export const inThread: Runner = async (request, { onProgress, signal }) => {
  let failure: { error: unknown } | undefined;
  const progress = (share: number) => {
    try {
      onProgress?.(share);
      signal?.throwIfAborted();
    } catch (error) {
      failure ??= { error };
    }
    return failure !== undefined;
  };
  return run(request, readFile, progress).finally(() => {
    if (failure) throw failure.error;
  });
};
