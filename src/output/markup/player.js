// Each line of #frames is a time, the gaps between the cells that change, their glyphs, and their colours in base 64.
// The first has every cell, and the last only the time at which the loop ends.
(() => {
  const frames = (document.getElementById("frames")?.textContent ?? "").trim().split("\n");
  const times = frames.map((line) => parseFloat(line.slice(1)));
  const end = times.pop() ?? 0;
  const cells = [...document.querySelectorAll("i")];
  /** @type {Map<HTMLElement, [string, string, number]>} */
  const due = new Map();

  /** @param {number} frame */
  function take(frame) {
    const [, gaps, glyphs, packed] = JSON.parse(frames[frame]);
    const bytes = atob(packed);
    let index = -1;
    [...glyphs].forEach((glyph, place) => {
      index += gaps[place];
      due.set(cells[index], [glyph, bytes, 6 * place]);
    });
  }

  /**
   * @param {[string, string, number]} change A glyph, and where its colours are among some bytes.
   * @param {HTMLElement} cell
   */
  function paint([glyph, bytes, at], cell) {
    const color = (/** @type {number} */ first) => `rgb(${[0, 1, 2].map((channel) => bytes.charCodeAt(first + channel))})`;
    const text = /** @type {Text} */ (cell.firstChild);
    if (text.data !== glyph) {
      text.data = glyph;
      cell.className = `g${glyph.codePointAt(0)?.toString(16)}`;
    }
    cell.style.cssText = `color:${color(at)};background-color:${color(at + 3)}`;
  }

  let isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [shown, time, before] = [0, 0, performance.now()];

  /** A slow machine leaves frames out, and keeps the speed. @param {number} now */
  function tick(now) {
    time = (time + (isPaused ? 0 : Math.max(now - before, 0) / 1000)) % end;
    before = now;
    if (time < times[shown]) {
      take((shown = 0));
    }
    while (times[shown + 1] <= time) {
      take(++shown);
    }
    due.forEach(paint);
    due.clear();
    requestAnimationFrame(tick);
  }

  addEventListener("pointerdown", () => (isPaused = !isPaused));
  addEventListener("keydown", (event) => (isPaused = isPaused !== (event.key === " ")));
  requestAnimationFrame(tick);
})();
