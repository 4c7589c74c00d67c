// What every tab does: it registers with the front tab, and shows the tiles that it is sent as its icon.
/* exported TABS, WINDOWS, every, FRONT, INDEX, ENDED, icon, listenToKeys, note, wall */

/** @typedef {{ detail: number, pixels: Uint8ClampedArray<ArrayBuffer> }} Tile */
/** @typedef {{ register: number } | { event: unknown } | { rollCall: true } | { frontClosed: string } | { checkServer: true }} WallMessage */

const TABS = Number(document.documentElement.dataset.tabs);
const WINDOWS = Number(document.documentElement.dataset.windows);
const FRONT = Math.max(WINDOWS - 1, 0) * TABS;
const place = new URLSearchParams(location.search);
const INDEX = Number(place.get("window") ?? Math.max(WINDOWS - 1, 0)) * TABS + Number(place.get("tab"));
const REGISTER_EVERY = 500;
const CHECK_EVERY = 2000;
const ENDED = "glyphray has ended, and this tab can be closed.\nTo play again, start it again: each run has new addresses.";
/** Twice an icon's side, for dense screens. */
const ICON_PIXELS = 32;

/** For what any tab has to say. Each tab also has a channel of its own, so that a tile wakes no other. */
const wall = new BroadcastChannel(location.pathname);
const note = /** @type {HTMLElement} */ (document.getElementById("note"));

/**
 * Calls `act` again and again, until the worker that is returned is terminated. A hidden page's own timers are throttled.
 * @param {number} milliseconds
 * @param {() => void} act
 */
function every(milliseconds, act) {
  const source = new Blob([`setInterval(() => postMessage(0), ${milliseconds})`], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(source));
  worker.onmessage = act;
  return worker;
}

const icon = {
  link: /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]")),
  canvas: Object.assign(document.createElement("canvas"), { width: ICON_PIXELS, height: ICON_PIXELS }),
  shown: new Uint8ClampedArray(),

  /** @param {Tile} tile */
  show({ detail, pixels }) {
    if (pixels.length === this.shown.length && pixels.every((byte, index) => byte === this.shown[index])) {
      return;
    }
    this.shown = pixels;
    const [small, large] = [new Uint32Array(pixels.buffer), new Uint32Array(ICON_PIXELS ** 2)];
    const shrink = (/** @type {number} */ along) => Math.floor(((along + 0.5) * detail) / ICON_PIXELS);
    large.forEach((_, at) => (large[at] = small[shrink(Math.floor(at / ICON_PIXELS)) * detail + shrink(at % ICON_PIXELS)]));
    const context = this.canvas.getContext("2d", { willReadFrequently: true });
    context?.putImageData(new ImageData(new Uint8ClampedArray(large.buffer), ICON_PIXELS), 0, 0);
    this.link.href = this.canvas.toDataURL();
  },
};

/**
 * Hands over each key as the engine's own event.
 * @param {(event: unknown) => void} take
 */
function listenToKeys(take) {
  const NAMED = /^(?:Arrow)?(Left|Right|Up|Down|PageUp|PageDown|Home|End|Enter|Tab|Backspace|Delete|Escape|Shift|Control|Alt)$/;
  /** @param {KeyboardEvent} event */
  const keyOf = ({ key }) =>
    [...key].length === 1 ? { Char: key } : /^F\d+$/.test(key) ? { Function: Number(key.slice(1)) } : key.match(NAMED)?.[1];

  addEventListener("keydown", (event) => {
    // Windows reports AltGr as Ctrl and Alt.
    const isPlain = event.getModifierState("AltGraph");
    // The browser keeps its own shortcuts, and the keys for the full screen and its tools.
    if (keyOf(event) && (isPlain || !event.ctrlKey) && !event.metaKey && !["F11", "F12"].includes(event.key)) {
      event.preventDefault();
      const base = event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
      if (base && /^[^ -~]$/u.test(event.key)) {
        take({ BaseKey: { typed: event.key, base } });
      }
      take({ Key: [keyOf(event), { shift: event.shiftKey, control: false, alt: event.altKey && !isPlain }] });
    }
  });
  addEventListener("keyup", (event) => keyOf(event) && take({ KeyUp: keyOf(event) }));
  addEventListener("blur", () => take("FocusLost"));
}

if (INDEX !== FRONT) {
  const register = () => wall.postMessage({ register: INDEX });
  /** @type {Worker | undefined} */
  let registering;
  const startRegistering = () => {
    registering ??= every(REGISTER_EVERY, register);
    register();
  };
  /** Stops registering, and shows a note. @param {...(string | Node)} parts */
  const settleOn = (...parts) => {
    registering?.terminate();
    registering = undefined;
    note.replaceChildren(...parts);
  };
  // The answer is the tab's tile, or null if there has been no frame yet.
  new BroadcastChannel(location.pathname + INDEX).onmessage = (/** @type {MessageEvent<Tile | null>} */ { data }) => {
    // Channels keep no order between them, so a tile may come after word that the front tab has gone.
    if (registering) {
      settleOn("This tab's icon is a part of the picture.\nThe rest is in the first tab of the lowest window.");
    }
    if (data) {
      icon.show(data);
    }
  };
  const checkServer = async () => {
    if (note.textContent !== ENDED && !(await fetch(location.pathname).then(({ ok }) => ok, () => false))) {
      settleOn(ENDED);
    }
  };
  wall.onmessage = (/** @type {MessageEvent<WallMessage>} */ { data }) => {
    if ("rollCall" in data) {
      startRegistering();
    } else if ("frontClosed" in data) {
      const link = Object.assign(document.createElement("a"), { href: data.frontClosed, target: "_blank", textContent: "Open it again" });
      settleOn("The front tab was closed, and the game waits for it.\n", link);
    } else if ("checkServer" in data) {
      checkServer();
    }
  };
  // With no front tab, nothing else would say that glyphray has ended.
  setInterval(() => document.hidden || checkServer(), CHECK_EVERY);
  listenToKeys((event) => wall.postMessage({ event }));
  note.textContent = `This is window ${Math.floor(INDEX / TABS) + 1} of ${WINDOWS}.\nPlay starts once the last has opened.`;
  startRegistering();
}
