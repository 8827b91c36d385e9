// The library's imports in an Emscripten program. The build puts `$FerralDriver`, which is src/driver.ts, and
// `$ferralWorkletScript` before this. Web Audio belongs to the page's thread, so other threads call through that one.

addToLibrary({
  $ferralDriver: undefined,

  $ferral__deps: [
    "$ferralDriver",
    "$FerralDriver",
    "$ferralWorkletScript",
    "$callUserCallback",
    "ferral_take_turn",
    "ferral_mixer_module",
    "ferral_mixer_module_size",
  ],
  $ferral: () => {
    let url;
    let module;
    ferralDriver ??= new FerralDriver({
      heap: () => HEAPU8,
      takeTurn: () => callUserCallback(_ferral_take_turn),
      workletUrl: () => (url ??= URL.createObjectURL(new Blob([ferralWorkletScript], { type: "text/javascript" }))),
      mixerModule: () =>
        (module ??= WebAssembly.compile(ferralDriver.copy(_ferral_mixer_module(), _ferral_mixer_module_size()))),
    });
    return ferralDriver;
  },

  ferral_page_now__deps: ["emscripten_get_now"],
  ferral_page_now: () => _emscripten_get_now(),

  ferral_page_hurry__deps: ["$ferralDriver", "ferral_send_changes"],
  ferral_page_hurry: () => {
    // Only the page's thread has a driver. Another thread's changes go in the turn that it asks for.
    if (ferralDriver) _ferral_send_changes();
  },

  ferral_page_wake: (delay) => ferral().wake(delay),
  ferral_page_log: (isError, text, length) => {
    if (isError) err(`Ferral: ${ferral().text(text, length)}`);
  },
  ferral_page_open: (isInput) => ferral().open(isInput),
  ferral_page_close: (port) => ferral().close(port),
  ferral_page_state: (port) => ferral().state(port),
  ferral_page_rate: (port) => ferral().rate(port),
  ferral_page_latency: (port, isWhole) => ferral().latency(port, isWhole),
  ferral_page_failure: (port, text, room) => ferral().failure(port, text, room),
  ferral_page_send: (port, bytes, length) => ferral().send(port, bytes, length),
  ferral_page_waiting: (port) => ferral().waiting(port),
  ferral_page_receive: (port, bytes) => ferral().receive(port, bytes),

  ...Object.fromEntries(
    ["wake", "log", "open", "close", "state", "rate", "latency", "failure", "send", "waiting", "receive"].flatMap(
      (name) => [
        [`ferral_page_${name}__deps`, ["$ferral"]],
        [`ferral_page_${name}__proxy`, name === "wake" ? "async" : "sync"],
      ],
    ),
  ),
});
