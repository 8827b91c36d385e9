// A browser keeps an AudioContext suspended until the user has done something, and may suspend it again at any time.

/** Which of these counts as a gesture differs between browsers, and between a mouse and a finger. */
const GESTURES = ["pointerdown", "pointerup", "mousedown", "touchstart", "touchend", "click", "keydown", "keyup"];

/** Resumes a context at the user's next gesture whenever it is not running. Returns the function that ends this. */
export function resumeOnGestures(context: AudioContext): () => void {
  // It must be called from inside the handler. A refusal only means that the next gesture has to try again.
  const resume = () => void context.resume().catch(() => {});
  const listen = (isWanted: boolean) => {
    for (const gesture of GESTURES) {
      // In the capturing phase, so that a game which stops its events from spreading is still heard.
      if (isWanted) addEventListener(gesture, resume, { capture: true, passive: true });
      else removeEventListener(gesture, resume, { capture: true });
    }
  };
  const follow = () => listen(context.state !== "running" && context.state !== "closed");
  context.addEventListener("statechange", follow);
  follow();
  return () => {
    context.removeEventListener("statechange", follow);
    listen(false);
  };
}
