// Each line of #frames is a time, the gaps between the cells that change, their glyphs, and their colours in base 64.
// The first has every cell, and the last only the time at which the loop ends and what is needed to draw.
//
// The frames are painted on a canvas: to lay out thousands of elements takes a browser longer than a frame lasts.
(() => {
  const CELL_WIDTH = 8;
  const MOST_PIXELS = 3e6;
  const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const frames = (element("#frames").textContent ?? "").trim().split("\n");
  /** @type {[number, { size: [number, number], font: string, baseline: number, outlines: Record<string, string> }]} */
  const [end, { size, font, baseline, outlines }] = JSON.parse(frames.pop() ?? "");
  const [columns, rows] = size;
  const times = frames.map((line) => parseFloat(line.slice(1)));

  /** Each cell's glyph, its foreground and background as RGBA, and whether it has changed since it was painted. */
  const glyphs = Array(columns * rows).fill(" ");
  const colors = new Uint8Array(8 * glyphs.length).fill(255);
  const colorWords = new Uint32Array(colors.buffer);
  const isDirty = new Uint8Array(glyphs.length);

  const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: document.title });
  /** How much of each pixel of a cell a glyph covers. @type {Map<string, Uint8ClampedArray>} */
  const masks = new Map();
  let image = new ImageData(1, 1);
  let cellWidth = 0;

  /** @param {number} frame */
  function take(frame) {
    const [, gaps, changed, packed] = JSON.parse(frames[frame]);
    const bytes = atob(packed);
    let cell = -1;
    [...changed].forEach((glyph, place) => {
      cell += gaps[place];
      glyphs[cell] = glyph;
      isDirty[cell] = 1;
      for (let channel = 0; channel < 3; channel++) {
        colors[8 * cell + channel] = bytes.charCodeAt(6 * place + channel);
        colors[8 * cell + 4 + channel] = bytes.charCodeAt(6 * place + 3 + channel);
      }
    });
  }

  /** @param {string} glyph */
  function makeMask(glyph) {
    const sheet = Object.assign(document.createElement("canvas"), { width: cellWidth, height: 2 * cellWidth });
    const context = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d", { willReadFrequently: true }));
    context.scale(cellWidth / CELL_WIDTH, cellWidth / CELL_WIDTH);
    context.font = font;
    if (glyph in outlines) {
      context.fill(new Path2D(outlines[glyph]));
    } else {
      context.fillText(glyph, 0, baseline);
    }
    const mask = context.getImageData(0, 0, sheet.width, sheet.height).data.filter((_, at) => at % 4 === 3);
    masks.set(glyph, mask);
    return mask;
  }

  /**
   * @param {number} cell
   * @param {Uint32Array} words The image's pixels.
   */
  function paintCell(cell, words) {
    const [mask, stride, bytes] = [masks.get(glyphs[cell]) ?? makeMask(glyphs[cell]), image.width, image.data];
    const corner = (Math.floor(cell / columns) * 2 * stride + (cell % columns)) * cellWidth;
    for (let y = 0, within = 0; y < 2 * cellWidth; y++) {
      for (let x = 0, pixel = corner + y * stride; x < cellWidth; x++, pixel++) {
        const cover = mask[within++];
        words[pixel] = colorWords[2 * cell + (cover ? 0 : 1)];
        for (let channel = 0; cover > 0 && cover < 255 && channel < 3; channel++) {
          const background = colors[8 * cell + 4 + channel];
          bytes[4 * pixel + channel] = background + ((colors[8 * cell + channel] - background) * cover) / 255;
        }
      }
    }
  }

  function paint() {
    // A cell is a whole number of pixels, so that none has a seam, and no fewer than the display gives it.
    const wanted = Math.ceil((canvas.clientWidth * devicePixelRatio) / columns);
    const width = Math.max(Math.min(wanted, Math.floor(Math.sqrt(MOST_PIXELS / 2 / glyphs.length))), 2);
    if (width !== cellWidth) {
      cellWidth = width;
      [canvas.width, canvas.height] = [columns * width, rows * 2 * width];
      image = new ImageData(canvas.width, canvas.height);
      masks.clear();
      isDirty.fill(1);
    }
    if (isDirty.includes(1)) {
      const words = new Uint32Array(image.data.buffer);
      isDirty.forEach((dirty, cell) => dirty && paintCell(cell, words));
      isDirty.fill(0);
      canvas.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
    }
  }

  const isSelecting = () => getSelection()?.isCollapsed === false;

  /** The unseen text is slow to lay out, so it catches up only when it may be about to be selected. */
  function updateText() {
    const lines = Array.from({ length: rows }, (_, row) => glyphs.slice(row * columns, (row + 1) * columns).join(""));
    const [text, holder] = [`${lines.join("\n")}\n`, element("pre")];
    if (!isSelecting() && holder.textContent !== text) {
      holder.textContent = text;
    }
  }

  let [shown, time, before, isPaused, request] = [0, 0, 0, false, 0];

  /** A slow machine leaves frames out, and keeps the speed. @param {number} now */
  function tick(now) {
    time = (time + Math.max(now - before, 0) / 1000) % end;
    before = now;
    if (time < times[shown]) {
      take((shown = 0));
    }
    while (times[shown + 1] <= time) {
      take(++shown);
    }
    paint();
    request = requestAnimationFrame(tick);
  }

  /** @param {boolean} pauses */
  function setPaused(pauses) {
    [isPaused, before, element("#pause").hidden] = [pauses, performance.now(), !pauses];
    cancelAnimationFrame(request);
    if (pauses) {
      updateText();
    } else {
      request = requestAnimationFrame(tick);
    }
  }

  element("svg").replaceWith(canvas);
  take(0);
  paint();
  setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
  addEventListener("resize", paint);
  addEventListener("pointerdown", updateText);
  // A swipe makes no click. A drag that selects does, and has to leave the text where it is.
  document.body.addEventListener("click", () => setPaused(!isPaused || isSelecting()));
  addEventListener("keydown", (event) => {
    updateText();
    if (event.key === " ") {
      event.preventDefault();
      setPaused(!isPaused);
    }
  });
})();
