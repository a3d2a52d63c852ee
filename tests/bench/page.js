// Runs in the window. Each function gives the milliseconds from an input to the end of the frame that shows its effect.
{
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const shown = (css) => [...document.querySelectorAll(css)].map((element) => element.textContent).join();

  /** `act`, then wait for what `css` matches to read differently. An input that changes nothing gives no sample. */
  async function sample(count, css, act) {
    const times = [];
    for (let turn = 0; turn < count; turn++) {
      await pause(120 + Math.random() * 20);
      const before = css && shown(css);
      const changed = new Promise((done) => {
        const observer = new MutationObserver(() => ![before, ""].includes(shown(css)) && finish(true));
        const timer = setTimeout(() => finish(false), 1000);
        const finish = (result) => (observer.disconnect(), clearTimeout(timer), done(result));
        if (css) observer.observe(document.body, { subtree: true, childList: true, characterData: true });
        else finish(true);
      });
      const started = performance.now();
      await act(turn);
      if (await changed) times.push(await painted().then(() => performance.now() - started));
    }
    return times;
  }

  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const focus = (css) => (document.querySelector(css).focus(), document.execCommand("selectAll"));
  const type = (text) => document.execCommand("insertText", false, text);

  window.bench = {
    openThread: (count) => sample(count, ".thread-pane .msg", () => press("j")),
    changeView: (count) => sample(count, ".thread-row", (turn) => press(turn % 2 ? "7" : "3")),
    search: (count, words) =>
      sample(count, ".thread-row", (turn) => (focus("[aria-label='Search the inbox']"), type(words[turn]))),
    compose: (count) => (focus(".composer textarea"), sample(count, null, () => type("a"))),
    /** The time between frames while the list scrolls by two rows in each. */
    async scroll(count) {
      const list = document.querySelector(".list .virtual");
      const times = [];
      for (let last = performance.now(); times.length < count * 5; last += times.at(-1)) {
        list.scrollTop += 124;
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - last);
      }
      return times;
    },
    /** The floor: a command's round trip, then thirty new rows. */
    blank: (count) =>
      sample(count, "#out", async (turn) => {
        const text = await window.__TAURI__.core.invoke("ping", { text: String(turn) });
        const row = () => Object.assign(document.createElement("div"), { textContent: text });
        document.querySelector("#out").replaceChildren(...Array.from({ length: 30 }, row));
      }),
  };
}
