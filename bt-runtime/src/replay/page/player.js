/* global byId, formatted, notify, showAnswers, Address, EventList, Timeline, TreeView */
/* exported Player, placeOf */
"use strict";

/**
 * What the panels show.
 * @typedef {object} View
 * @property {Place} owner Whose recording it is.
 * @property {Recording} recording
 * @property {Step} step
 * @property {TreeNode[]} nodes Of the tree as it was in that step.
 * @property {TreeNode | undefined} selection As it was when it was last shown.
 * @property {number | undefined} selected Its index, if the tree had it then.
 * @property {number | undefined} focus The node to bring into view.
 */

/**
 * @param {View} view
 * @returns {Place}
 */
function placeOf({ owner, step, selection }) {
  const halt = step.pattern.isTick ? undefined : "1";
  return { ...owner, tick: String(step.tick), halt, node: selection?.key.toString() };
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
    /** @type {Place} The agent and its id, on a live page. */
    this.owner = {};
    /** @type {Recording | undefined} */
    this.recording = undefined;
    this.index = 0;
    /** @type {TreeNode | undefined} */
    this.selection = undefined;
    /** @type {View | undefined} */
    this.view = undefined;
    this.isFollowing = false;
    /** @type {number | undefined} */
    this.lastFocus = undefined;
  }

  /** @param {Recording | undefined} recording It is shown by the next `visit`. */
  load(recording) {
    this.recording = recording?.length ? recording : undefined;
    byId("player", HTMLElement).hidden = !this.recording;
    if (this.recording) return;
    this.view = this.selection = undefined;
    for (const id of ["summary", "hints"]) byId(id, HTMLElement).replaceChildren();
  }

  /** @param {Place} place Without a tick, the first one, or the newest while following. */
  visit({ tick, halt, node }) {
    if (!this.recording) return;
    const { first, last, droppedTicks, lastTick } = this.recording;
    const faults = [];
    const asked = node !== undefined && /^\d+$/.test(node) ? this.recording.nodeWith(Number(node)) : undefined;
    if (asked?.key !== this.selection?.key) this.selection = asked;
    if (node !== undefined && this.selection === undefined) faults.push(`This tree has no node ${node}.`);

    if (tick === undefined) {
      this.index = this.isFollowing ? last : first;
      this.show();
    } else {
      const number = Number(tick);
      const exact = this.recording.indexOf(number, halt !== undefined);
      if (exact === undefined) {
        const step = halt === undefined ? `Tick ${tick}` : `A halt after tick ${tick}`;
        faults.push(
          `${step} is not in this recording, which has ticks ${formatted(droppedTicks + 1)} to ${formatted(lastTick)}.`,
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

  /** @param {number | undefined} node Its index in the tree in view. */
  select(node) {
    this.selection = node === undefined ? undefined : this.view?.nodes[node];
    this.lastFocus = undefined;
    notify("move");
    this.show();
  }

  /**
   * @param {Occasion} occasion Of the selected node.
   * @param {1 | -1} direction
   */
  jump(occasion, direction) {
    if (!this.recording || this.selection === undefined) return;
    const found = this.recording.occasion(this.selection.key, occasion, this.index, direction);
    if (found !== undefined) return this.seek(found);
    const { path } = this.selection;
    notify("move", `${path} has no ${direction > 0 ? "later" : "earlier"} ${occasion} in this recording.`);
  }

  /** @param {1 | -1} direction */
  jumpToChange(direction) {
    this.seek(this.recording?.change(this.index, direction) ?? direction * Infinity);
  }

  show() {
    const { owner, recording, isFollowing } = this;
    if (!recording) return;
    const step = recording.step(this.index);
    const { nodes, indexByKey } = step.part.outline;
    const selected = indexByKey.get(this.selection?.key ?? -1);
    if (selected !== undefined) this.selection = nodes[selected];
    const { selection } = this;
    const focus = selected ?? step.pattern.chosen.at(0);
    // New ticks alone do not take the panels from where the user has scrolled them.
    const view = {
      owner,
      recording,
      step,
      nodes,
      selection,
      selected,
      focus: isFollowing && focus === this.lastFocus ? undefined : focus,
    };
    [this.view, this.lastFocus] = [view, focus];

    byId("summary", HTMLElement).textContent = summaryOf(view);
    byId("version", HTMLElement).textContent = versionOf(view);
    const title = `${step.pattern.isTick ? "Tick" : "Halt after tick"} ${formatted(step.tick)}`;
    byId("position", HTMLElement).textContent = title;
    const [slider, tick] = [byId("slider", HTMLInputElement), byId("tick", HTMLInputElement)];
    Object.assign(slider, { min: recording.first, max: recording.last, value: step.index, ariaValueText: title });
    tick.value = String(step.tick);
    showAnswers(view);
    this.timeline.show(view, Number(byId("zoom", HTMLSelectElement).value));
    this.tree.show(view);
    this.events.show(view);
    this.address.write(isFollowing ? { ...owner, node: selection?.key.toString() } : placeOf(view));
  }
}

/**
 * @param {View} view
 * @returns {string} Nothing, if the tree was never reloaded.
 */
function versionOf({ recording, step }) {
  const next = recording.reloads.find((first) => first > step.index);
  if (next !== undefined) return `Before the reload after tick ${formatted(recording.tickAt(next - 1))}`;
  const last = recording.reloads.at(-1);
  return last === undefined ? "" : `Reloaded after tick ${formatted(recording.tickAt(last - 1))}`;
}

/**
 * @param {View} view
 * @returns {string}
 */
function summaryOf({ nodes, recording: { droppedTicks, lastTick } }) {
  const counts = [`Nodes: ${formatted(nodes.length)}`, `Ticks: ${formatted(lastTick - droppedTicks)}`];
  if (droppedTicks > 0) counts.push(`Earlier ticks not kept: ${formatted(droppedTicks)}`);
  return counts.join(" · ");
}
