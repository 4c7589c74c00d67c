// The front tab's list of the others: which have registered, and the tile that each is owed.
/* global TABS, WINDOWS, FRONT, icon */
/* exported Roll */

class Roll {
  /** Chrome shows about four icons a second for a tab, so any more would be made for nothing. */
  static REST = 250;

  /** @type {Map<number, BroadcastChannel>} */
  channels = new Map();
  /** @type {Map<number, Tile>} */
  tiles = new Map();
  /** The tabs whose tiles have changed since they were last sent one. @type {Set<number>} */
  owed = new Set();
  /** @type {Map<number, number>} */
  lastSent = new Map();

  get missing() {
    return Math.max(TABS * WINDOWS - 1, 0) - this.channels.size;
  }

  /** @param {number} index */
  register(index) {
    if (Number.isInteger(index) && index >= 0 && index < TABS * WINDOWS) {
      this.channels.set(index, this.channels.get(index) ?? new BroadcastChannel(location.pathname + index));
      this.send(index);
    }
  }

  /**
   * @param {number} index
   * @param {Tile} tile
   */
  update(index, tile) {
    this.tiles.set(index, tile);
    this.owed.add(index);
  }

  /** Sends what is owed to the tabs that have had their rest. */
  settle() {
    const rested = performance.now() - Roll.REST;
    [...this.owed].filter((index) => (this.lastSent.get(index) ?? -Infinity) <= rested).forEach((index) => this.send(index));
  }

  /** @param {number} index */
  send(index) {
    const tile = this.tiles.get(index);
    this.owed.delete(index);
    this.lastSent.set(index, performance.now());
    if (index !== FRONT) {
      this.channels.get(index)?.postMessage(tile ?? null);
    } else if (tile) {
      icon.show(tile);
    }
  }
}
