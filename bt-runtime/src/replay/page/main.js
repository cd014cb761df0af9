/* global byId, connectControls, nameThePage, notify, Address, Live, Player, Recording */
"use strict";

/**
 * What a page that stands alone holds.
 * @typedef {object} Saved
 * @property {Data[]} parts
 * @property {string} [agent]
 * @property {Place} [start] Where it opens, unless its URL says.
 */

/** @param {Saved} saved */
function replay({ parts, agent, start }) {
  const recording = Recording.of(parts);
  const player = new Player((place) => player.visit(place));
  nameThePage(agent);
  connectControls(player);
  player.load(recording);
  player.visit(location.hash ? Address.read() : (start ?? {}));
  if (recording.length === 0) {
    notify(
      "recording",
      "No tick was recorded. Pass the recorder to tick_observed, and give it room for one tick at least.",
    );
  }
}

/** @param {unknown} error */
function showFault(error) {
  notify("recording", `The replay cannot be shown. ${error instanceof Error ? error.message : error}`);
}

try {
  /** @type {Saved | null} A live page has none. */
  const saved = JSON.parse(byId("data", HTMLElement).textContent);
  // A restarted program may send a format that this page cannot read.
  addEventListener("error", ({ error }) => error && showFault(error));
  if (saved) replay(saved);
  else new Live(document.documentElement.outerHTML).run();
} catch (error) {
  showFault(error);
}
