import { apiOver } from "./api.js";
import { inThread } from "./in-thread.js";

export * from "./types.js";
export const { bake, suns, ibl, planIbl, cubes } = apiOver(inThread);
