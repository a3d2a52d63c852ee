import init from "./ui.js";

// A panic leaves the wasm in no state to go on. Its work is safe in the engine, so say so and offer a fresh page.
window.showCrash = (message) => {
  window.crash ??= message;
  document.getElementById("crash-cause").textContent = window.crash;
  document.getElementById("crash-dialog").showModal();
};
document.getElementById("crash-dialog").addEventListener("close", () => location.reload());

init().catch((error) => window.showCrash(String(error)));
