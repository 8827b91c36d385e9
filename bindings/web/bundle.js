// Bundles the scripts: the package into dist/, and the Emscripten port's and the demo's into the folder that is named.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const [out] = process.argv.slice(2);

/** @param {string} entry @param {import("esbuild").BuildOptions} options @returns {string} */
function bundle(entry, options = {}) {
  const usual = { bundle: true, format: "esm", target: "es2022", write: false };
  return buildSync({ entryPoints: [entry], ...usual, ...options }).outputFiles[0].text;
}

for (const folder of ["dist", join(out, "emscripten"), join(out, "demo")]) mkdirSync(folder, { recursive: true });

const worklet = bundle("src/worklet.ts", { minify: true });
writeFileSync("dist/worklet.js", worklet);
writeFileSync("dist/index.js", bundle("src/index.ts"));

// To Emscripten, a string that starts with "=" is an expression.
const driver = bundle("src/driver.ts", { format: "iife", globalName: "exports", target: "es2020" });
const symbols = {
  $FerralDriver: `=(() => { ${driver} return exports.Driver; })()`,
  $ferralWorkletScript: `=${JSON.stringify(worklet)}`,
};
const library = `addToLibrary(${JSON.stringify(symbols)});\n${readFileSync("emscripten/library.js", "utf8")}`;
writeFileSync(join(out, "emscripten/library.js"), library);

const beside = "./ferral/index.js";
writeFileSync(join(out, "demo/main.js"), bundle("demo/main.ts", { alias: { ferral: beside }, external: [beside] }));
for (const file of ["index.html", "style.css"]) copyFileSync(join("demo", file), join(out, "demo", file));
