/* global byId, formatted, notify, showAnswers, Address, EventList, Timeline, TreeView */
/* exported Player, placeOf */
"use strict";

/**
 * What the panels show.
 * @typedef {object} View
 * @property {string | undefined} agent
 * @property {Recording} recording
 * @property {Step} step
 * @property {number | undefined} selected
 * @property {number | undefined} focus The node to bring into view.
 */

/**
 * @param {View} view
 * @returns {Place}
 */
function placeOf({ agent, step, selected }) {
  return { agent, tick: String(step.tick), halt: step.pattern.isTick ? undefined : "1", node: selected?.toString() };
}

/** Holds the step and the selection, and has the panels and the URL show them. */
class Player {
  /**
   * @param {(place: Place) => void} visit Called when the user changes the URL.
   * @param {() => void} onPause
   */
  constructor(visit, onPause = () => {}) {
    this.onPause = onPause;
    this.address = new Address(visit);
    this.tree = new TreeView((node) => this.select(node));
    this.events = new EventList((node) => this.select(node));
    this.timeline = new Timeline(
      (index) => this.seek(index),
      (node) => this.select(node),
    );
    /** @type {string | undefined} */
    this.agent = undefined;
    /** @type {Recording | undefined} */
    this.recording = undefined;
    this.index = 0;
    /** @type {number | undefined} */
    this.selected = undefined;
    this.isFollowing = false;
    /** @type {number | undefined} */
    this.lastFocus = undefined;
  }

  /** @param {Recording | undefined} recording It is shown by the next `visit`. */
  load(recording) {
    this.recording = recording?.length ? recording : undefined;
    byId("player", HTMLElement).hidden = !this.recording;
    byId("summary", HTMLElement).textContent = recording ? summaryOf(recording) : "";
    if (!this.recording) byId("hints", HTMLElement).replaceChildren();
    const isMixed = recording?.parts.some(({ data }) => data.heardAnotherTree);
    const mixed = "The recorder also heard a tree of another shape, so some ticks are wrong. Give each tree its own.";
    notify("recording", isMixed ? mixed : "");
  }

  /** @param {Place} place Without a tick, the first one, or the newest while following. */
  visit({ tick, halt, node }) {
    if (!this.recording) return;
    const { nodes, first, last, droppedTicks, lastTick } = this.recording;
    const faults = [];
    this.selected = node !== undefined && /^\d+$/.test(node) && nodes[Number(node)] ? Number(node) : undefined;
    if (node !== undefined && this.selected === undefined) faults.push(`This tree has no node ${node}.`);

    if (tick === undefined) {
      this.index = this.isFollowing ? last : first;
      this.show();
    } else {
      const number = Number(tick);
      const exact = this.recording.indexOf(number, halt !== undefined);
      if (exact === undefined) {
        const asked = halt === undefined ? `Tick ${tick}` : `A halt after tick ${tick}`;
        faults.push(
          `${asked} is not in this recording, which has ticks ${formatted(droppedTicks + 1)} to ${formatted(lastTick)}.`,
        );
      }
      this.seek(exact ?? this.recording.indexOf(Math.floor(number), false) ?? (number > lastTick ? last : first));
    }
    notify("move", faults.join(" "));
  }

  /** @param {number} index */
  seek(index) {
    if (!this.recording) return;
    if (this.isFollowing) {
      this.isFollowing = false;
      this.onPause();
    }
    this.index = Math.max(this.recording.first, Math.min(index, this.recording.last));
    notify("move");
    this.show();
  }

  /** @param {number | undefined} node */
  select(node) {
    this.selected = node;
    this.lastFocus = undefined;
    notify("move");
    this.show();
  }

  /**
   * @param {Occasion} occasion Of the selected node.
   * @param {1 | -1} direction
   */
  jump(occasion, direction) {
    if (!this.recording || this.selected === undefined) return;
    const found = this.recording.occasion(this.selected, occasion, this.index, direction);
    if (found !== undefined) return this.seek(found);
    const { path } = this.recording.nodes[this.selected];
    notify("move", `${path} has no ${direction > 0 ? "later" : "earlier"} ${occasion} in this recording.`);
  }

  /** @param {1 | -1} direction */
  jumpToChange(direction) {
    this.seek(this.recording?.change(this.index, direction) ?? direction * Infinity);
  }

  show() {
    const { agent, recording, selected, isFollowing } = this;
    if (!recording) return;
    const step = recording.step(this.index);
    const focus = selected ?? step.pattern.chosen.at(0);
    // New ticks alone do not take the panels from where the user has scrolled them.
    const view = {
      agent,
      recording,
      step,
      selected,
      focus: isFollowing && focus === this.lastFocus ? undefined : focus,
    };
    this.lastFocus = focus;

    const title = `${step.pattern.isTick ? "Tick" : "Halt after tick"} ${formatted(step.tick)}`;
    byId("position", HTMLElement).textContent = title;
    const [slider, tick] = [byId("slider", HTMLInputElement), byId("tick", HTMLInputElement)];
    Object.assign(slider, { min: recording.first, max: recording.last, value: step.index, ariaValueText: title });
    tick.value = String(step.tick);
    showAnswers(view);
    this.timeline.show(view, Number(byId("zoom", HTMLSelectElement).value));
    this.tree.show(view);
    this.events.show(view);
    this.address.write(isFollowing ? { agent, node: selected?.toString() } : placeOf(view));
  }
}

/**
 * @param {Recording} recording
 * @returns {string}
 */
function summaryOf({ nodes, droppedTicks, lastTick }) {
  const counts = [`Nodes: ${formatted(nodes.length)}`, `Ticks: ${formatted(lastTick - droppedTicks)}`];
  if (droppedTicks > 0) counts.push(`Earlier ticks not kept: ${formatted(droppedTicks)}`);
  return counts.join(" · ");
}
