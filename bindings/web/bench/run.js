// Prints the browser's rows of the benchmark. `make web-bench` runs this, with WEB and RUNS set.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../serve.js";
import { launch } from "../tests/browser.js";

const here = import.meta.dirname;
const web = process.env.WEB;
const site = join(web, "bench");
const words = (process.env.ONLY ?? "").split(" ");
const isPicked = (name) => words.some((word) => name.includes(word));

rmSync(site, { recursive: true, force: true });
cpSync(here, site, { recursive: true });
cpSync(join(here, "../tests/pages/harness.js"), join(site, "harness.js"));
cpSync(join(web, "demo/ferral"), join(site, "ferral"), { recursive: true });
const server = await serve(site);
const address = `http://localhost:${server.address().port}`;
const browser = await launch({ mayAutoplay: true });

const session = await browser.target().createCDPSession();

/** The processor time that all pages' processes have taken, on all their threads. */
async function cpuSeconds() {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
}

async function renderOffline(scene) {
  const page = await browser.newPage();
  await page.exposeFunction("cpuSeconds", cpuSeconds);
  await page.goto(`${address}/offline.html`);
  const rows = await page.evaluate((scene, runs) => compare(scene, runs), scene, Number(process.env.RUNS));
  await page.close();
  return rows;
}

function print(scene, other, ours, theirs, remark) {
  const ratio = (theirs / ours).toFixed(1);
  console.log(`| ${scene} | ${other} | ${ours.toFixed(1)} | ${theirs.toFixed(1)} | ${ratio} | ${remark} |`);
}

/** The milliseconds of CPU that the page's process takes for a second of sound, and the share of real time that it plays. */
async function playLive(name, flag) {
  execFileSync("emcc", ["live.c", "-O2", flag, "-o", `${name}.js`], { cwd: site });
  writeFileSync(join(site, `${name}.html`), `<script src="${name}.js"></script>`);
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(() => {
    globalThis.AudioContext = class extends AudioContext {
      constructor(options) {
        super(options);
        globalThis.context = this;
      }
    };
    const onFrame = (now) => {
      globalThis.Module._move(now / 1000);
      requestAnimationFrame(onFrame);
    };
    globalThis.Module = { postRun: [() => onFrame(0)] };
  });
  await page.goto(`${address}/${name}.html`);
  const read = async () => {
    const played = await page.evaluate(() => context.currentTime);
    return { played, cpu: await cpuSeconds(), now: performance.now() / 1000 };
  };
  await sleep(4000);
  const before = await read();
  await sleep(5000);
  const after = await read();
  await page.close();
  const played = after.played - before.played;
  return { milliseconds: (1000 * (after.cpu - before.cpu)) / played, share: played / (after.now - before.now) };
}

console.log(
  `| 256 voices in ${await browser.version()} | beside | Ferral, ms a second | other | times as fast | check |`,
);
console.log("|---|---|--:|--:|--:|---|");
const scenes = [
  ["plain", "offline, moving", {}],
  ["floats", "offline, moving, float samples", { floats: true }],
  ["hrtf", "offline, moving, HRTF", { hrtf: true }],
  ["reverb", "offline, moving, filter and reverb", { reverb: true }],
];
for (const [, scene, options] of scenes.filter(([name]) => isPicked(name))) {
  const [ours, theirs] = await renderOffline(options);
  const levels = `levels ${ours.decibels.toFixed(1)} and ${theirs.decibels.toFixed(1)} dB`;
  print(scene, "the browser's nodes, standing still", ours.milliseconds, theirs.milliseconds, levels);
}
if (isPicked("live")) {
  const ours = await playLive("with-ferral", `--use-port=${join(web, "ferral.py")}`);
  const theirs = await playLive("without", "-lopenal");
  const shares = `played ${(100 * ours.share).toFixed(0)}% and ${(100 * theirs.share).toFixed(0)}% of real time`;
  print("a live page, moving", "Emscripten's OpenAL", ours.milliseconds, theirs.milliseconds, shares);
}
await browser.close();
process.exit(0);
