import init from "./ui.js";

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

init().catch((error) => window.showCrash(String(error)));
