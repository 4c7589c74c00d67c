// The front tab: it holds the socket, draws the page's part of each frame, and sends the keys and the mouse.
/* global TABS, WINDOWS, FRONT, INDEX, ENDED, Roll, every, listenToKeys, note, wall */

/**
 * @typedef {object} Heading
 * @property {[number, number]} size Of the picture, in its own pixels.
 * @property {number} scale The points to one of those.
 * @property {number} abovePage The points of the picture that lie in the tab strips.
 * @property {number} detail
 * @property {number[]} tiles
 * @property {[number, number]} cell
 * @property {[number, number, string, number[][]][]} text
 * @property {boolean} hasStarted
 * @property {boolean} capturesMouse
 */

class Front {
  roll = new Roll();
  socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  text = /** @type {HTMLElement} */ (document.getElementById("text"));
  /** @type {Heading | undefined} */
  heading;
  /** The newest frame's pixels, until they are drawn. @type {ImageData | undefined} */
  picture;
  unacknowledged = 0;
  /** Whether this page has been opened again since, and plays there. */
  isStandingBy = false;

  constructor() {
    const measure = () => this.say({ Size: [innerWidth, innerHeight] });
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = measure;
    this.socket.onmessage = ({ data }) => {
      if (typeof data !== "string") {
        return this.receive(data);
      }
      this.isStandingBy = data === "standby";
      if (!this.isStandingBy) {
        measure();
        wall.postMessage({ rollCall: true });
      }
      this.report();
    };
    this.socket.onclose = () => this.report();
    addEventListener("resize", measure);
    addEventListener("pagehide", () => this.isPlaying && wall.postMessage({ frontClosed: location.href }));
    // Going back in the history may bring this page back with no socket.
    addEventListener("pageshow", (event) => event.persisted && location.reload());

    wall.onmessage = (/** @type {MessageEvent<WallMessage>} */ { data }) => {
      if (!this.isPlaying) {
        return;
      }
      if ("register" in data) {
        this.roll.register(data.register);
        this.report();
      } else if ("event" in data && !document.hidden) {
        // The game waits while this page is hidden, and would act on the key long after.
        this.say({ Event: data.event });
      }
    };
    wall.postMessage({ rollCall: true });
    every(Roll.REST / 5, () => this.roll.settle());
    listenToKeys((event) => this.say({ Event: event }));
    this.listenToMouse();
    this.report();
  }

  get isPlaying() {
    return !this.isStandingBy && this.socket.readyState <= WebSocket.OPEN;
  }

  /** @param {unknown} message */
  say(message) {
    if (this.socket.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify(message));
    }
  }

  /** Shows how the registering goes, and starts the game once it is done. */
  report() {
    const count = TABS * WINDOWS;
    if (this.socket.readyState > WebSocket.OPEN) {
      note.textContent = ENDED;
      wall.postMessage({ checkServer: true });
    } else if (this.isStandingBy) {
      note.textContent = "This page is open in another tab too, and plays there.\nClose that tab, or reload this one, to play here.";
    } else if (this.heading?.hasStarted) {
      note.textContent = "";
    } else if (this.roll.missing > 0) {
      note.textContent = `${count - this.roll.missing} of ${count} tabs are ready.\nEnter starts without the rest. F2 lines up the tabs.`;
    } else {
      this.say("Start");
    }
  }

  /** @param {ArrayBuffer} frame */
  receive(frame) {
    let at = 4;
    const take = (/** @type {number} */ length) => new Uint8ClampedArray(frame, (at += length) - length, length);
    /** @type {Heading} */
    const heading = JSON.parse(new TextDecoder().decode(take(new DataView(frame).getUint32(0, true))));
    const { size, detail } = heading;
    if (JSON.stringify(heading.text) !== JSON.stringify(this.heading?.text)) {
      this.write(heading);
    }
    if (!this.picture) {
      requestAnimationFrame(() => this.draw());
    }
    this.picture = new ImageData(take(4 * size[0] * size[1]), size[0]);
    heading.tiles.forEach((index) => this.roll.update(index, { detail, pixels: take(4 * detail * detail).slice() }));
    this.heading = heading;
    this.unacknowledged++;
    this.roll.settle();
    this.report();
  }

  /** A hidden page draws nothing, so the game waits for it. */
  draw() {
    const { canvas, heading, picture } = this;
    if (heading && picture) {
      if (canvas.width !== picture.width || canvas.height !== picture.height) {
        [canvas.width, canvas.height] = heading.size;
      }
      canvas.style.cssText = `top: ${-heading.abovePage}px; width: ${picture.width * heading.scale}px`;
      canvas.getContext("2d", { alpha: false })?.putImageData(picture, 0, 0);
    }
    this.picture = undefined;
    for (; this.unacknowledged > 0; this.unacknowledged--) {
      this.say("Shown");
    }
  }

  /** @param {Heading} heading */
  write({ text, cell: [width, height] }) {
    const spans = text.map(([column, row, textContent, [fg, bg]]) => {
      const span = Object.assign(document.createElement("span"), { textContent });
      const box = `left: ${column * width}px; top: ${row * height}px; width: ${[...textContent].length * width}px`;
      span.style.cssText = `${box}; color: rgb(${fg}); background: rgb(${bg})`;
      return span;
    });
    this.text.replaceChildren(...spans);
  }

  listenToMouse() {
    const BUTTONS = ["Left", "Middle", "Right"];
    /** @type {string | undefined} */
    let held;
    /**
     * @param {MouseEvent} event
     * @param {unknown} action
     */
    const tell = ({ clientX, clientY, shiftKey, ctrlKey, altKey }, action) => {
      if (this.heading) {
        const { cell, scale, abovePage } = this.heading;
        const whole = (/** @type {number} */ length) => Math.max(Math.floor(length), 0);
        const [column, row] = [clientX / cell[0], clientY / cell[1]].map(whole);
        const pixel = [clientX / scale, (clientY + abovePage) / scale].map(whole);
        this.say({ Event: { Mouse: { action, column, row, pixel, modifiers: { shift: shiftKey, control: ctrlKey, alt: altKey } } } });
      }
    };
    addEventListener("mousedown", (event) => {
      tell(event, { Press: (held = BUTTONS[event.button]) });
      if (this.heading?.capturesMouse && !document.pointerLockElement) {
        // It may be refused, and then dragging still looks round.
        document.body.requestPointerLock()?.catch(() => {});
      }
    });
    addEventListener("mouseup", (event) => {
      tell(event, { Release: BUTTONS[event.button] });
      held = undefined;
    });
    addEventListener("mousemove", (event) => {
      if (document.pointerLockElement && !this.heading?.capturesMouse) {
        document.exitPointerLock();
      } else if (document.pointerLockElement) {
        this.say({ Event: { MouseMoved: [event.movementX, event.movementY].map(Math.round) } });
      } else if (held) {
        tell(event, { Drag: held });
      }
    });
    addEventListener("wheel", (event) => event.deltaY && tell(event, event.deltaY < 0 ? "ScrollUp" : "ScrollDown"));
    addEventListener("contextmenu", (event) => event.preventDefault());
  }
}

if (INDEX === FRONT) {
  new Front();
  document.title = TABS ? document.title : "glyphray";
}
