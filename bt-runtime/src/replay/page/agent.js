/* global Recording */
/* exported Agent */
"use strict";

/** @typedef {{ parts: Data[], age: number | null, isOver: boolean }} News `feed.rs` describes it. */

/** One recorder in one run of the program, and what the page has of it. */
class Agent {
  /**
   * @param {string} run
   * @param {number} number
   * @param {string} name
   */
  constructor(run, number, name) {
    this.run = run;
    this.name = name;
    this.id = `${run}-${number}`;
    this.url = `agents/${run}/${number}`;
    /** Whether the program had it when it last answered. */
    this.isListed = true;
    /** @type {Recording | undefined} */
    this.recording = undefined;
    /** @type {number | undefined} When its newest step was, as `Date.now` counts. */
    this.steppedAt = undefined;
    /** @type {EventSource | undefined} */
    this.feed = undefined;
  }

  /**
   * Takes its steps as they come, even for a page that is paused or hidden: the program may end at
   * any time.
   * @param {() => void} onSteps
   */
  listen(onSteps) {
    if (this.feed) return;
    this.feed = new EventSource(this.url);
    this.feed.addEventListener("error", () => this.stopListening());
    this.feed.addEventListener("message", (event) => {
      /** @type {News} */
      const { parts, age, isOver } = JSON.parse(event.data);
      if (isOver) this.stopListening();
      if (parts.length === 0) return;
      this.recording = Recording.of(parts, this.recording);
      this.steppedAt = age === null ? undefined : Date.now() - age;
      onSteps();
    });
  }

  stopListening() {
    this.feed?.close();
    this.feed = undefined;
  }
}
