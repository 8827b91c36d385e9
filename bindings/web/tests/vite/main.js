import { open } from "ferral";
import { Ear, expectUnbrokenTone, run, tone } from "./harness.js";

run({
  async plays() {
    const ear = new Ear();
    const audio = await open();
    audio.play(audio.createSound(tone(500, 1, audio.sampleRate)), { loop: true });
    await ear.start();
    expectUnbrokenTone((await ear.settled())[0], 500, ear.rate);
  },
});
