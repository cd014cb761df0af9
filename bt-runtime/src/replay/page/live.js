/* global byId, connectControls, element, formatted, nameThePage, notify, placeOf, update */
/* global Address, Player, Program */
/* exported Live */
"use strict";

const POLL_MS = 250;

/** Follows an agent of the program that serves the page. While paused, it shows what it had. */
class Live {
  /** @param {string} blankPage This page before it showed anything. */
  constructor(blankPage) {
    this.program = new Program();
    this.player = new Player(
      (place) => this.visit(place),
      () => this.showState(),
    );
    this.list = byId("agents", HTMLSelectElement);
    /** @type {Agent | undefined} */
    this.agent = undefined;
    /** @type {Place | undefined} Where to go when the agent and its steps have come. */
    this.wanted = undefined;
    /** @type {View | undefined} What was shown of the agent whose name this one has taken. */
    this.formerView = undefined;

    connectControls(this.player);
    this.list.addEventListener("change", () => {
      const agent = this.program.all().find(({ id }) => id === this.list.value);
      if (!agent) return;
      const { id, name, isListed, recording } = agent;
      // To follow one that is gone would lead away from it.
      const place = { agent: name, id, tick: isListed ? undefined : String(recording?.lastTick ?? 0) };
      this.player.address.write(place);
      this.visit(place);
    });
    byId("follow", HTMLElement).addEventListener("click", () => {
      if (this.player.isFollowing) this.pause();
      else this.visit({ ...this.player.owner, node: this.player.selection?.key.toString() });
    });
    byId("save", HTMLElement).addEventListener("click", () => this.save(blankPage));
    // These would change under the user's hand.
    byId("tick", HTMLElement).addEventListener("focus", () => this.pause());
    byId("why", HTMLElement).addEventListener("pointerdown", () => this.pause());
    byId("live", HTMLElement).hidden = false;
    this.visit(Address.read());
  }

  async run() {
    // By itself, since a program that a debugger has stopped keeps each question waiting.
    setInterval(() => this.showAge(), POLL_MS);
    for (;;) {
      await this.program.askForAgents();
      this.advance();
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  pause() {
    if (this.player.isFollowing) this.player.seek(this.player.index);
  }

  /** @param {Place} place */
  visit(place) {
    const { agent, player } = this;
    const isSame = place.id === undefined ? [undefined, agent?.name].includes(place.agent) : place.id === agent?.id;
    if (!isSame) {
      this.choose(undefined);
      notify("restart");
    }
    [this.wanted, player.isFollowing] = [place, place.tick === undefined];
    this.advance();
  }

  /** @param {Agent | undefined} agent */
  choose(agent) {
    // One that is gone may yet send its last steps, and then stops by itself.
    if (this.agent?.isListed) this.agent.stopListening();
    if (agent) this.program.keep(agent);
    [this.agent, this.formerView] = [agent, undefined];
    this.player.owner = { agent: agent?.name, id: agent?.id };
    this.player.load(undefined);
    nameThePage(agent?.name);
  }

  /** Brings the page up to date with what is wanted and what has come. */
  advance() {
    if (!this.agent) this.findWanted();
    this.showSteps();
    const successor = this.successor();
    if (successor && this.player.isFollowing) this.changeTo(successor);
    if (this.agent?.isListed && !this.program.fault) this.agent.listen(() => this.showSteps());
    this.showState();
  }

  findWanted() {
    const { agent: name, id, tick, node } = this.wanted ?? {};
    const agent = this.program.all().find((other) => other.id === id) ?? this.program.named(name);
    if (!agent) return;
    this.choose(agent);
    if (id === undefined || id === agent.id) return;
    [this.wanted, this.player.isFollowing] = [{}, true];
    if ((tick ?? node) === undefined) return;
    notify("restart", `The link was to an earlier "${agent.name}", whose ticks and nodes are gone. This is another.`);
  }

  /** @returns {Agent | undefined} The one that now has the name of the agent in view. */
  successor() {
    return this.agent && !this.agent.isListed ? this.program.named(this.agent.name) : undefined;
  }

  /** @param {Agent} successor */
  changeTo(successor) {
    const [before, view] = [this.agent, this.player.view ?? this.formerView];
    const what =
      before?.run === successor.run ? `Another agent took the name "${before.name}"` : "The program restarted";
    const where = before?.recording ? ` The earlier "${before.name}" is still in the list.` : "";
    notify("restart", `${what} at ${new Date().toLocaleTimeString()}.${where}`);
    this.choose(successor);
    [this.wanted, this.formerView] = [{}, view];
    this.showSteps();
  }

  showSteps() {
    const { player, wanted, formerView } = this;
    const recording = this.agent?.recording;
    if (!recording?.length) return;
    if (wanted) {
      [this.wanted, this.formerView] = [undefined, undefined];
      if (player.isFollowing || !player.recording) player.load(recording);
      player.visit(wanted);
      if (formerView) selectAsIn(formerView, player);
      this.showState();
    } else if (player.isFollowing && recording !== player.recording) {
      player.load(recording);
      player.index = recording.last;
      player.show();
    }
    this.showAge();
  }

  showState() {
    const { agent, list, player, program } = this;
    byId("follow", HTMLElement).textContent = player.isFollowing ? "Pause" : "Follow";
    byId("save", HTMLButtonElement).disabled = !player.recording;
    /** @param {Agent} other */
    const label = ({ name, isListed, run }) =>
      isListed ? name : `${name} (${run === program.run ? "gone" : "earlier run"})`;
    update(
      list,
      program.all().map((other) => new Option(label(other), other.id)),
    );
    if (list.value !== (agent?.id ?? "")) list.value = agent?.id ?? "";
    notify("connection", this.warning());
    this.showAge();
  }

  showAge() {
    const { recording, steppedAt } = this.agent ?? {};
    const age = steppedAt === undefined ? "from before it was watched" : `${timeText(Date.now() - steppedAt)} ago`;
    byId("age", HTMLElement).textContent = recording?.length
      ? `Newest tick: ${formatted(recording.lastTick)}, ${age}`
      : "";
  }

  /** @returns {string} Why the page does not show a running agent, if it does not. */
  warning() {
    const { agent, program, wanted } = this;
    if (program.fault) {
      const held =
        agent && !agent.recording ? `has no ticks of "${agent.name}", keeps the others` : "keeps what it has";
      return `The program does not answer. The page ${held}, and goes on asking. (${program.fault})`;
    }
    if (!agent) {
      if (program.run === undefined) return "";
      return wanted?.agent ? `The program has no agent named "${wanted.agent}" now.` : "The program has no agent yet.";
    }
    if (agent.isListed) return agent.recording?.length ? "" : `"${agent.name}" has not ticked yet.`;
    const gone =
      agent.run === program.run
        ? `This "${agent.name}" is gone, or no longer watched.`
        : `The program has restarted. This "${agent.name}" is from an earlier run.`;
    return this.successor() ? `${gone} Follow goes to the one that has its name now.` : gone;
  }

  /** @param {string} blankPage */
  save(blankPage) {
    const { view } = this.player;
    if (!view) return;
    const page = new DOMParser().parseFromString(blankPage, "text/html");
    /** @type {Saved} */
    const saved = { parts: view.recording.toData(), agent: view.owner.agent, start: placeOf({ ...view, owner: {} }) };
    // In JSON a `<` is always inside a string. Without any, no text can end the script element.
    page.getElementById("data")?.replaceChildren(JSON.stringify(saved).replaceAll("<", "\\u003c"));
    const file = new Blob(["<!doctype html>\n", page.documentElement.outerHTML], { type: "text/html" });
    const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: `${saved.agent}.html` });
    link.click();
    URL.revokeObjectURL(link.href);
  }
}

/**
 * Selects the node that was selected in another recording, whose keys mean nothing here.
 * @param {View} former
 * @param {Player} player
 */
function selectAsIn({ nodes: before, selected }, player) {
  if (selected === undefined || !player.view) return;
  const [{ nodes }, { path, text }] = [player.view, before[selected]];
  const isSameTree = nodes.length === before.length && nodes.every((node, index) => node.text === before[index].text);
  // The number in a path tells twins apart only by their order.
  const isKnown = isSameTree || !/ #\d+$/.test(path);
  const found = nodes.findIndex((node) => isKnown && node.path === path && node.text === text);
  if (found >= 0) player.select(found);
  else notify("move", `${path} is no longer selected, since the tree has changed.`);
}

/**
 * @param {number} milliseconds
 * @returns {string}
 */
function timeText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 1) return "under 1 s";
  return seconds < 120 ? `${seconds} s` : `${formatted(Math.floor(seconds / 60))} min`;
}
