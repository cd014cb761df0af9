/* global byId, connectControls, element, notify, update, Address, Part, Player, Recording */
/* exported Live */
"use strict";

/** @typedef {{ id: string, name: string }} Agent The name outlasts a restart of the program. */

const POLL_MS = 200;

/** At this many parts the page takes the whole recording anew, which drops what the program has. */
const MOST_PARTS = 50;

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
async function ask(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Follows an agent of the program that serves the page. While paused, it keeps what it has. */
class Live {
  /** @param {string} blankPage This page before it showed anything. */
  constructor(blankPage) {
    this.player = new Player(
      (place) => this.visit(place),
      () => this.showState(),
    );
    this.list = byId("agents", HTMLSelectElement);
    /** @type {string | undefined} Whose steps the player has. */
    this.id = undefined;
    /** @type {Place | undefined} Where to go when the steps have come. */
    this.wanted = undefined;

    connectControls(this.player);
    this.list.addEventListener("change", () => this.visit({ agent: this.list.value }));
    byId("follow", HTMLElement).addEventListener("click", () => {
      if (this.player.isFollowing) this.pause();
      else this.visit({ agent: this.player.agent, node: this.player.selected?.toString() });
    });
    byId("save", HTMLElement).addEventListener("click", () => this.save(blankPage));
    // These would change under the user's hand.
    byId("tick", HTMLElement).addEventListener("focus", () => this.pause());
    byId("why", HTMLElement).addEventListener("pointerdown", () => this.pause());
    byId("live", HTMLElement).hidden = false;
    this.visit(Address.read());
  }

  pause() {
    if (this.player.isFollowing) this.player.seek(this.player.index);
  }

  /** @param {Place} place */
  visit(place) {
    const { player } = this;
    player.isFollowing = place.tick === undefined;
    if (place.agent !== undefined && place.agent !== player.agent) {
      player.agent = place.agent;
      player.load(undefined);
    }
    this.wanted = player.recording ? undefined : place;
    player.visit(place);
    this.showState();
  }

  showState() {
    byId("follow", HTMLElement).textContent = this.player.isFollowing ? "Pause" : "Follow";
    byId("save", HTMLButtonElement).disabled = !this.player.recording;
  }

  async run() {
    for (;;) {
      try {
        if (!document.hidden) notify("connection", await this.poll());
      } catch (error) {
        notify("connection", `The program does not answer. The page keeps what it has, and goes on asking. (${error})`);
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  /** @returns {Promise<string>} Why there is nothing to show, if so. */
  async poll() {
    const { player } = this;
    /** @type {Agent[]} */
    const agents = await ask("agents");
    const name = (player.agent ??= agents.at(0)?.name);
    if (name === undefined) return "The program has no agent yet.";
    const names = new Set([...agents.map((agent) => agent.name), name]);
    update(
      this.list,
      [...names].map((other) => new Option(other, other)),
    );
    if (this.list.value !== name) this.list.value = name;

    const agent = agents.find((other) => other.name === name);
    if (!agent) return `The program has no agent named "${name}" now.`;
    if (player.isFollowing || this.wanted) await this.take(agent);
    return player.recording ? "" : `"${name}" has not ticked yet.`;
  }

  /** @param {Agent} agent */
  async take({ id, name }) {
    const { player } = this;
    const before = player.recording;
    const held = before && id === this.id && before.parts.length < MOST_PARTS ? before : undefined;
    const next = held ? held.last + 1 : 0;
    /** @type {Data | null} */
    const data = await ask(`agents/${id}/${next}`);
    const isStillWanted = player.agent === name && player.recording === before && (player.isFollowing || this.wanted);
    if (!data || !isStillWanted) return;

    const earlier = held && data.firstStep === next ? held.parts : [];
    if (earlier.length > 0) data.nodes = earlier[0].data.nodes;
    player.load(new Recording([...earlier, new Part(data)]));
    if (this.wanted || id !== this.id) {
      player.visit(this.wanted ?? { node: player.selected?.toString() });
    } else {
      player.index = player.recording?.last ?? 0;
      player.show();
    }
    [this.id, this.wanted] = [id, undefined];
    this.showState();
  }

  /** @param {string} blankPage */
  save(blankPage) {
    const parts = this.player.recording?.parts ?? [];
    const page = new DOMParser().parseFromString(blankPage, "text/html");
    const data = JSON.stringify(parts.map(({ data }, index) => (index > 0 ? { ...data, nodes: [] } : data)));
    // In JSON a `<` is always inside a string. Without any, no text can end the script element.
    page.getElementById("data")?.replaceChildren(data.replaceAll("<", "\\u003c"));
    const file = new Blob(["<!doctype html>\n", page.documentElement.outerHTML], { type: "text/html" });
    const link = Object.assign(element("a", ""), {
      href: URL.createObjectURL(file),
      download: `${this.player.agent}.html`,
    });
    link.click();
    URL.revokeObjectURL(link.href);
  }
}
