/* exported Address, hashOf */
"use strict";

/**
 * What the URL holds after its `#`, as written there.
 * @typedef {object} Place
 * @property {string} [agent] Its name, which another may have later.
 * @property {string} [id] Which recorder of which run had that name.
 * @property {string} [tick] Left out while a live page follows the newest.
 * @property {string} [halt] Present at the halt after that tick.
 * @property {string} [node] Its key.
 */

/** Browsers refuse a page that rewrites its URL at the rate of a held key. */
const ADDRESS_DELAY_MS = 150;

/**
 * @param {Place} place
 * @returns {string}
 */
function hashOf(place) {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))}`;
}

/** Keeps the URL and the page in step. Links are plain ones, so Back and Forward work. */
class Address {
  /** @param {(place: Place) => void} visit */
  constructor(visit) {
    /** @type {Place | undefined} */
    this.unwritten = undefined;
    this.timer = 0;
    addEventListener("click", () => this.flush(), { capture: true });
    addEventListener("hashchange", () => {
      this.unwritten = undefined;
      visit(Address.read());
    });
  }

  /** @returns {Place} */
  static read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  /** @param {Place} place */
  write(place) {
    this.unwritten = place;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), ADDRESS_DELAY_MS);
  }

  flush() {
    if (this.unwritten) history.replaceState(null, "", hashOf(this.unwritten));
    this.unwritten = undefined;
  }
}
