/* global Agent */
/* exported Program */
"use strict";

/** The page keeps the recordings of this many agents. */
const MOST_KEPT = 10;

/** What the page knows of the program that serves it, through any restarts. */
class Program {
  constructor() {
    /** @type {string | undefined} That of its last answer. */
    this.run = undefined;
    /** @type {string | undefined} Why it did not answer the last question. */
    this.fault = undefined;
    /** @type {Agent[]} */
    this.listed = [];
    /** @type {Agent[]} Those that were shown, and the latest last. They stay when they are gone. */
    this.kept = [];
  }

  async askForAgents() {
    try {
      const response = await fetch("agents", { signal: AbortSignal.timeout(5000) });
      if (!response.ok) throw new Error(await response.text());
      /** @type {{ run: string, agents: { id: number, name: string }[] }} */
      const { run, agents } = await response.json();
      const known = new Map(this.all().map((agent) => [agent.id, agent]));
      for (const agent of this.listed) agent.isListed = false;
      this.listed = agents.map(({ id, name }) => new Agent(run, id, name)).map((it) => known.get(it.id) ?? it);
      for (const agent of this.listed) agent.isListed = true;
      [this.run, this.fault] = [run, undefined];
    } catch (error) {
      this.fault = String(error);
    }
  }

  /** @returns {Agent[]} */
  all() {
    return [...this.listed, ...this.kept.filter(({ isListed }) => !isListed).reverse()];
  }

  /**
   * @param {string | undefined} name
   * @returns {Agent | undefined} The one that has the name now. Without a name, the first.
   */
  named(name) {
    return this.listed.find((agent) => name === undefined || agent.name === name);
  }

  /**
   * Keeps an agent that is about to be shown. If that is one too many, it first gives up a recording
   * that the program can send again.
   * @param {Agent} agent
   */
  keep(agent) {
    const others = this.kept.filter((other) => other !== agent && (other.recording || other.feed));
    const oldest = others.length < MOST_KEPT ? undefined : (others.find(({ isListed }) => isListed) ?? others[0]);
    if (oldest) oldest.recording = undefined;
    this.kept = [...others.filter((other) => other !== oldest), agent];
  }
}
