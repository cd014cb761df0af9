/* global byId, connectControls, notify, Address, Live, Part, Player, Recording */
"use strict";

/** @param {Data[]} parts */
function replay(parts) {
  const recording = new Recording(parts.map((data) => new Part(data)));
  const player = new Player((place) => player.visit(place));
  connectControls(player);
  player.load(recording);
  player.visit(Address.read());
  if (recording.length === 0) {
    notify(
      "recording",
      "No tick was recorded. Pass the recorder to tick_observed, and give it room for one tick at least.",
    );
  }
}

try {
  /** @type {Data | Data[] | null} A live page has none, and saves several parts. */
  const data = JSON.parse(byId("data", HTMLElement).textContent);
  if (data) replay([data].flat());
  else new Live(document.documentElement.outerHTML).run();
} catch (error) {
  notify("recording", `The replay cannot be shown. ${error instanceof Error ? error.message : error}`);
}
