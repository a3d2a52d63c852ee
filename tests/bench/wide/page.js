// Runs in the window. axes.rs explains the steps.
/* global clearInterval, document, KeyboardEvent, MutationObserver, performance */
/* global requestAnimationFrame, setInterval, setTimeout, window */
{
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const all = (css) => [...document.querySelectorAll(css)];
  const textOf = (css) => all(css).reduce((text, element) => text + element.textContent, "");

  /** Tries again on each change to the page, and now and then for the focus, which is none. */
  const until = (what, attempt) =>
    new Promise((done, fail) => {
      if (attempt()) return done();
      const deadline = performance.now() + 25000;
      const retry = () => {
        if (attempt()) done();
        else if (performance.now() > deadline) fail(new Error(`gave up on ${what}`));
        else return;
        observer.disconnect();
        clearInterval(timer);
      };
      const observer = new MutationObserver(retry);
      const timer = setInterval(retry, 50);
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });

  const click = (button) => button && !button.disabled && (button.click(), true);
  /** Each says whether it could be done. */
  const verbs = {
    see: textOf,
    gone: (css) => !textOf(css),
    click: (css) => click(all(css)[0]),
    choose: (label) => click(all("button").find((button) => button.textContent.trim().startsWith(label))),
    type: (text) =>
      document.activeElement.matches("input, textarea") &&
      (document.activeElement.select(), document.execCommand("insertText", false, text)),
  };
  function press(keys) {
    const held = { ctrlKey: keys.includes("Mod+"), shiftKey: keys.includes("Shift+") };
    const event = { key: keys.split("+").at(-1), ...held, bubbles: true, cancelable: true };
    return !document.activeElement.dispatchEvent(new KeyboardEvent("keydown", event));
  }
  function perform(step) {
    const [verb, ...rest] = step.split(" ");
    return until(step, () => (verb in verbs ? verbs[verb](rest.join(" ")) : press(step)));
  }

  window.timeSteps = async (line) => {
    const [inputs, css] = line.split(" => ");
    const steps = inputs.split(" | ");
    // As a person would: a select-all, for one, takes no command until its ids are in.
    const pause = () => new Promise((done) => setTimeout(done, 60));
    for (const step of steps.slice(0, -1)) await perform(step).then(painted).then(pause);
    const [before, started] = [textOf(css), performance.now()];
    await perform(steps.at(-1));
    await until(line, () => textOf(css) !== before);
    await until(line, () => textOf(css));
    await painted();
    return performance.now() - started;
  };
}
