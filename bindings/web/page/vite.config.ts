import { readFileSync, readdirSync } from "node:fs";

import { type Plugin, defineConfig } from "vite";

/** The licences of the package's code go wherever the page does. */
const notices: Plugin = {
  name: "notices",
  generateBundle() {
    const dist = new URL("../dist/", import.meta.url);
    for (const fileName of readdirSync(dist).filter((name) => /^(LICENSE|THIRD)/.test(name))) {
      this.emitFile({ type: "asset", fileName, source: readFileSync(new URL(fileName, dist)) });
    }
  },
};

export default defineConfig({
  base: "./",
  plugins: [notices],
  build: { outDir: "../../../target/web/page", emptyOutDir: true, assetsInlineLimit: 0, license: { fileName: "LICENSES.md" } },
});
