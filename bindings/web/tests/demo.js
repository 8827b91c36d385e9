// Uses the demo as a visitor does, and judges what it plays. With SCREENSHOTS set to a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export async function playDemo(browser, url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(60_000);
  const shoot = async (name) => {
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  };
  const shows = (id, pattern) =>
    page.waitForFunction(
      (id, pattern) => new RegExp(pattern).test(document.getElementById(id).textContent),
      {},
      id,
      pattern,
    );
  const set = (id, value) =>
    page.$eval(id, (control, value) => Object.assign(control, { value }).dispatchEvent(new Event("input")), value);
  const piece = (name) => page.waitForSelector(`::-p-xpath(//button[span = "${name}" or @title = "${name}"])`);
  const press = async (name, key) => (await piece(name)).press(key);
  const drop = (name, makeSound) =>
    page.evaluate(
      (name, makeSound) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([makeSound ? harness.wav(harness.tone(3000, 1, 48000), 48000) : "text"], name));
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
      },
      name,
      makeSound,
    );
  /** The decibels in each ear, once they are steady and as `isRight` wants. A busy machine takes longer to get there. */
  const levels = async (what, isRight) => {
    let last = [];
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
      const now = await page.evaluate(async () =>
        (await ear.settled()).map((samples) => 20 * Math.log10(harness.level(samples) + 1e-9)),
      );
      if (Math.abs(Math.max(...now) - Math.max(...last)) < 0.5 && isRight(...now)) return now;
      last = now;
    }
    assert.fail(`expected ${what}, not ${last} dB`);
  };

  try {
    // Running a script in the page counts as a gesture, so until the click the page has to speak for itself.
    await page.evaluateOnNewDocument(() => {
      import("/harness.js").then(async (harness) => {
        Object.assign(globalThis, { harness, ear: new harness.Ear() });
        await harness.until(() => /Click/.test(document.getElementById("waiting")?.textContent), "a notice");
        console.log("waiting");
      });
    });
    const waits = new Promise((resolve) =>
      page.on("console", (message) => message.text() === "waiting" && resolve(true)),
    );
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(url);
    assert.ok(await Promise.race([waits, sleep(60_000, false, { ref: false })]), `it says that it waits ${errors}`);
    await shoot("waiting");
    await page.mouse.click(5, 5);
    await page.waitForSelector("#waiting", { hidden: true });
    await shows("voices", "^104$");
    await shows("level-text", "dB");
    await shows("decay", " s$");
    if (process.env.SCREENSHOTS) {
      await set("#crowd", 400);
      await page.click("#add-wall");
      await sleep(3000);
      await shoot("demo");
      await press("End of a wall", "Enter");
    }

    await set("#crowd", 0);
    for (const name of ["Music box", "Drums", "Tap", "Bird"]) await press(name, "Enter");
    await drop("notes.txt", false);
    await shows("problem", "cannot decode notes.txt");
    await drop("tone.wav", true);

    // Into the lounge, in line with its door and the listener.
    const map = await (await page.$("#map")).boundingBox();
    const onScreen = (x, z) => [map.x + (map.width * x) / 24, map.y + (map.height * z) / 18];
    const drag = async (name, x, z) => {
      await (await piece(name)).hover();
      await page.mouse.down();
      await page.mouse.move(...onScreen(x, z));
      await page.mouse.up();
    };
    await drag("tone.wav", 16.5, 3.2);
    await drag("You", 12.5, 3.2);
    await page.click("#headphones");
    const [, right] = await levels("it to be heard through the door", (_, right) => right > -35);
    const isMuffled = (...sides) => Math.max(...sides) < right - 10;

    // A wall from one side of the lounge to the other.
    await page.mouse.move(...onScreen(15.8, 0.5));
    await page.mouse.down();
    await page.mouse.move(...onScreen(15.8, 7.6), { steps: 4 });
    await page.mouse.up();
    await levels("a drawn wall to muffle it", isMuffled);
    await press("End of a wall", "Enter");
    await levels("it to be back without that wall", (_, now) => Math.abs(now - right) < 3);
    await press("Door to the lounge", "Enter");
    await levels("a shut door to muffle it", isMuffled);

    await page.click("#walls");
    await levels("it to be on the right in the open", (left, right) => right > left + 20);
    await set("#facing", 180);
    const [turned] = await levels("it to be on the left after a turn", (left, right) => left > right + 20);
    for (let step = 0; step < 8; step++) await press("You", "ArrowLeft");
    await levels("twice as far to be 6 dB less", (left) => Math.abs(left - turned + 6) < 1);

    await page.select("#room", "Cave");
    await set("#crowd", 2000);
    await shows("voices", "^2,005$");
    await page.setViewport({ width: 375, height: 700 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375), "it fits a phone");
    if (process.env.SCREENSHOTS) await page.click("#walls");
    await shoot("phone");
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
  }
}
