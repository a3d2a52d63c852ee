// Compiling takes longest, and happens on another thread, so it starts first.
const compiled = WebAssembly.compileStreaming(fetch("ui_bg.wasm"));

// The system's theme, or the one that the shell gave the window, until the preferences are read: no white flash.
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";

// A browser's menu (Back, Reload) is out of place, but text keeps its own: copy, paste and spelling.
addEventListener("contextmenu", (event) => {
  if (!event.target.closest("input, textarea, a") && getSelection().isCollapsed) event.preventDefault();
});

// A panic leaves the wasm in no state to go on. Its work is safe in the engine, so say so and offer a fresh page.
window.showCrash = (message) => {
  window.crash ??= message;
  document.getElementById("crash-cause").textContent = window.crash;
  document.getElementById("crash-dialog").showModal();
};
document.getElementById("crash-dialog").addEventListener("close", () => location.reload());

// Meanwhile this thread loads the fonts and the time zone's tables, which the first picture would wait for.
function warmUp() {
  Intl.DateTimeFormat().resolvedOptions();
  const sample = document.getElementById("font-sample").content.firstElementChild;
  document.body.append(sample);
  sample.getBoundingClientRect();
  sample.remove();
}

import("./ui.js")
  .then((ui) => (setTimeout(warmUp), ui.default({ module_or_path: compiled })))
  .catch((error) => window.showCrash(String(error)));
