// Opens pages in a headless browser. A page asks for what only a user can do, and gives its result, through its console:
// running a script in it from outside would count as a gesture.

import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

export const isFirefox = process.env.BROWSER === "firefox";

export function launch({ givesMicrophone = false, mayAutoplay = false } = {}) {
  const executablePath = execFileSync("which", [isFirefox ? "firefox-esr" : "chromium"], { encoding: "utf8" }).trim();
  const common = { executablePath, timeout: 120_000, protocolTimeout: 300_000 };
  if (isFirefox) {
    const extraPrefsFirefox = {
      "media.autoplay.default": mayAutoplay ? 0 : 1,
      "media.navigator.streams.fake": true,
      "media.navigator.permission.disabled": givesMicrophone,
      "permissions.default.microphone": givesMicrophone ? 1 : 2,
    };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    "--use-fake-device-for-media-stream",
    givesMicrophone ? "--use-fake-ui-for-media-stream" : "--deny-permission-prompts",
    `--autoplay-policy=${mayAutoplay ? "no-user-gesture-required" : "document-user-activation-required"}`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return puppeteer.launch({ ...common, args });
}

/** Opens a page, does what it asks, and returns its result. The page's side of this is `pages/harness.js`. */
export async function visit(browser, url, seconds = 90) {
  const page = await browser.newPage();
  const log = [];
  let timer;
  const outcome = new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no result in ${seconds} s`)), 1000 * seconds);
    page.on("pageerror", reject);
    page.on("console", (message) => {
      const [, kind, text] = message.text().match(/^(please|result|failure): (.*)/s) ?? [];
      if (kind === "result") resolve(JSON.parse(text));
      else if (kind === "failure") reject(new Error(text));
      else if (text === "click") page.mouse.click(5, 5).catch(reject);
      else if (text === "tap") page.touchscreen.tap(5, 5).catch(reject);
      else if (kind === "please") page.keyboard.press(text).catch(reject);
      else log.push(message.text());
    });
  });
  try {
    const [result] = await Promise.all([outcome, page.goto(url, { waitUntil: "domcontentloaded", timeout: 0 })]);
    return { result, log };
  } catch (error) {
    throw new Error([error.message, ...log].join("\n"), { cause: error });
  } finally {
    clearTimeout(timer);
    await page.close();
  }
}
