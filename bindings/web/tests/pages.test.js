// Builds what users would build from the port and the package, plays each page in a browser, and counts the outcomes.
// The judging is done in the pages. `make web-tests` runs this, with WEB and ONLY set.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { serve } from "../serve.js";
import { launch, visit } from "./browser.js";
import { playDemo } from "./demo.js";

const here = import.meta.dirname;
const web = process.env.WEB;
const site = join(web, "tests");
const words = (process.env.ONLY ?? "").split(" ");
const isPicked = (name) => words.some((word) => name.includes(word));
const port = `--use-port=${join(web, "ferral.py")}`;
const command = (name, args, cwd = site) => promisify(execFile)("nice", [name, ...args], { cwd });
const address = (server) => `http://localhost:${server.address().port}`;

/** Does some work when it is first needed. */
function once(work) {
  let outcome;
  return () => (outcome ??= work());
}

rmSync(site, { recursive: true, force: true });
cpSync(join(here, "pages"), site, { recursive: true });
cpSync(join(web, "demo"), join(site, "demo"), { recursive: true });
cpSync(join(web, "demo/ferral"), join(site, "ferral"), { recursive: true });

const plain = await serve(site);
const isolated = await serve(site, 0, {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
});
const browsers = [];
const launched = (options) =>
  once(async () => {
    const browser = await launch(options);
    browsers.push(browser);
    return browser;
  });
const usualBrowser = launched();
// Firefox lets a page that may record also play with no gesture, so only the tests of recording get this one.
const recordingBrowser = launched({ givesMicrophone: true });

async function open(url, test) {
  const browser = await (/it_records|microphone_can_be_played/.test(test) ? recordingBrowser : usualBrowser)();
  return visit(browser, `${url}#${test}`);
}

const tests = new Map();
const testsOf = (file) => [...readFileSync(join(here, "pages", file), "utf8").matchAll(/^ {2}async (\w+)\(/gm)];

for (const [, test] of testsOf("package.js")) {
  tests.set(`package.${test}`, async () => {
    const { log } = await open(`${address(plain)}/package.html`, test);
    assert.deepEqual(
      log.filter((line) => line.startsWith("Ferral")),
      [],
    );
  });
}

tests.set("package.its_first_sound_takes_under_600_kb", () => {
  const sizeOf = (file) => gzipSync(readFileSync(join(site, "ferral", file))).length;
  const size = sizeOf("index.js") + sizeOf("worklet.js") + sizeOf("ferral.wasm");
  assert.ok(size < 600_000, `it takes ${size} bytes gzipped`);
});

const viteProject = once(async () => {
  const root = join(site, "vite");
  cpSync(join(here, "vite"), root, { recursive: true });
  cpSync(join(here, "pages/harness.js"), join(root, "harness.js"));
  writeFileSync(join(root, "package.json"), "{}");
  const archive = readdirSync(web).find((name) => name.endsWith(".tgz"));
  await command("npm", ["install", "--offline", "--no-audit", join(web, archive)], root);
  return { root, configFile: false, logLevel: "error", base: "./" };
});

tests.set("vite.plays_from_a_build", async () => {
  await vite.build(await viteProject());
  await open(`${address(plain)}/vite/dist/`, "plays");
});

tests.set("vite.plays_from_the_development_server", async () => {
  const server = await (await vite.createServer({ ...(await viteProject()), server: { port: 0 } })).listen();
  await open(server.resolvedUrls.local[0], "plays").finally(() => server.close());
});

const game = join(here, "game/game.c");
const emcc = (folder, flags) =>
  once(() => {
    mkdirSync(join(site, folder));
    return command("emcc", [game, port, "-Wall", "-Wextra", "-Werror", "-o", `${folder}/game.js`, ...flags]);
  });
const builds = {
  plain: emcc("plain", ["-lopenal"]),
  // Emscripten builds its libraries for threads on first use, and that of C++ takes minutes.
  threads: emcc("threads", ["-pthread", "-sDEFAULT_TO_CXX=0"]),
  cmake: once(async () => {
    // With assertions, it can use the C library that Emscripten comes with, and need not build another.
    const options = [`-DCMAKE_C_FLAGS=${port}`, "-DCMAKE_EXE_LINKER_FLAGS=-sASSERTIONS", "-DCMAKE_BUILD_TYPE=Release"];
    await command("emcmake", ["cmake", "-S", join(here, "game"), "-B", "cmake", ...options]);
    await command("cmake", ["--build", "cmake"]);
  }),
};

function addGameTest(build, test) {
  const name = `emscripten.${build}.${test}`;
  // It is built while the tests before it play. A failure is reported by the test.
  if (isPicked(name)) builds[build]().catch(() => {});
  tests.set(name, async () => {
    await builds[build]();
    const { log } = await open(`${address(build === "threads" ? isolated : plain)}/game.html?${build}`, test);
    const errors = log.filter((line) => line.startsWith("Ferral")).join();
    assert.match(errors, test.includes("refused") ? /cannot record: the microphone was not given/ : /^$/);
  });
}

tests.set("demo.plays_and_obeys_its_controls", async () => playDemo(await usualBrowser(), `${address(plain)}/demo/`));

for (const [, test] of testsOf("game.js")) if (!test.startsWith("threads")) addGameTest("plain", test);
addGameTest("cmake", "a_queue_is_seamless");
// Last, as it takes longest to build.
addGameTest("threads", "threads_take_turns");

let passed = 0;
let failed = 0;
for (const [name, test] of tests) {
  if (!isPicked(name)) continue;
  const began = performance.now();
  try {
    await test();
    passed++;
    console.log(`ok   ${name} (${((performance.now() - began) / 1000).toFixed(1)} s)`);
  } catch (error) {
    failed++;
    console.log(`FAIL ${name}\n${error.message.replace(/^/gm, "     ")}`);
  }
}
await Promise.all(browsers.map((browser) => browser.close()));
console.log(`Web tests: ${passed} passed, ${failed} failed`);
process.exit(failed === 0 && passed > 0 ? 0 : 1);
