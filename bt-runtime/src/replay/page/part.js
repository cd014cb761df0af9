/* exported Part, Step, EVENT_NAMES, FAILURE, HALTED, RUNNING, SUCCESS, eventKind, eventNode */
"use strict";

/**
 * The types of the data, which `data.rs` describes and writes.
 * @typedef {object} Data
 * @property {number} format
 * @property {number} version
 * @property {TreeNode[] | null} nodes
 * @property {number} firstStep
 * @property {number} droppedTicks
 * @property {[pattern: number, steps: number][]} runs
 * @property {number[][]} events
 * @property {number[][]} why
 * @property {number[][]} outcomes
 * @property {number[][]} chosen
 * @property {number[][]} pieces
 * @property {Reason[]} reasons
 * @property {Series[]} series
 * @property {Changes<number>[]} decisions
 * @property {Hint[]} hints
 */

/**
 * @typedef {object} TreeNode
 * @property {number} key
 * @property {number | null} parent
 * @property {string} kind
 * @property {string} text
 * @property {string | null} label
 * @property {string | null} name
 * @property {string | null} arm
 * @property {string} path
 * @property {string | null} source
 */

/** @typedef {{ isTick: boolean, events: number[], why: number[], outcomes: number[], chosen: number[] }} Pattern */
/** @typedef {{ text: string, decider: number, tick: number | null, series: number[] }} Reason */
/** @typedef {{ node: number | null, name: string } & Changes<string | null>} Series */
/** @typedef {{ node: number | null, name: string, text: string }} Value */
/** @typedef {{ node: number, text: string, firstTick: number, lastTick: number }} Hint */
/**
 * @template T
 * @typedef {{ steps: number[], values: T[] }} Changes
 */

const FORMAT = 2;

const [SUCCESS, FAILURE, RUNNING, HALTED] = [1, 2, 3, 4];
const EVENT_NAMES = ["", "Success", "Failure", "Running", "Halted"];

/** @param {number} event */
const eventNode = (event) => event >> 3;
/** @param {number} event */
const eventKind = (event) => event & 7;

/**
 * @template T
 * @param {Changes<T>} changes
 * @param {number} step
 * @returns {T | undefined}
 */
function valueAt({ steps, values }, step) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return values[low - 1];
}

/** One version of the tree. A node's index holds only in it, and its key in all. */
class Outline {
  /** @param {TreeNode[]} nodes */
  constructor(nodes) {
    this.nodes = nodes;
    this.parents = new Set(nodes.map(({ parent }) => parent));
    this.indexByKey = new Map(nodes.map(({ key }, index) => [key, index]));
  }

  /**
   * @param {Outline} other
   * @param {number} node Of `other`.
   * @returns {number | undefined} The same node in this version.
   */
  counterpart(other, node) {
    return other === this ? node : this.indexByKey.get(other.nodes[node].key);
  }
}

/** Steps in a row with one version of the tree, as Rust wrote them. A live page gets many. */
class Part {
  /**
   * @param {Data} data
   * @param {Outline} [known] That of the part before, for `data` that leaves its nodes out.
   */
  constructor(data, known) {
    if (data.format !== FORMAT) {
      throw new Error(`This recording has format ${data.format}, and the page reads format ${FORMAT}.`);
    }
    this.data = data;
    this.outline = !data.nodes && known ? known : new Outline(data.nodes ?? []);
    this.first = data.firstStep;
    this.length = data.runs.reduce((sum, [, steps]) => sum + steps, 0);
    const patterns = data.events.map((events, index) => ({
      // The root has the last word in every step.
      isTick: eventKind(data.pieces[events[events.length - 1]].at(-1) ?? 0) !== HALTED,
      events,
      why: data.why[index],
      outcomes: data.outcomes[index],
      chosen: data.chosen[index],
    }));
    /** @type {Pattern[]} */
    this.patternAt = [];
    this.tickAt = new Float64Array(this.length);
    let tick = data.droppedTicks;
    for (const [index, steps] of data.runs) {
      const pattern = patterns[index];
      for (let step = 0; step < steps; step++) {
        this.tickAt[this.patternAt.length] = pattern.isTick ? ++tick : tick;
        this.patternAt.push(pattern);
      }
    }

    /** @type {Set<number>} The nodes that did something. */
    this.heard = new Set();
    for (const piece of new Set(data.events.flat())) {
      for (const event of data.pieces[piece]) this.heard.add(eventNode(event));
    }
    /** @type {Map<number | null, Series[]>} */
    this.seriesOf = new Map();
    for (const series of data.series) {
      this.seriesOf.set(series.node, [...(this.seriesOf.get(series.node) ?? []), series]);
    }
  }
}

/** What happened in a tick, or in a halt between ticks. */
class Step {
  /**
   * @param {Part} part
   * @param {number} index From the start of the recorder.
   */
  constructor(part, index) {
    this.part = part;
    this.index = index;
    this.pattern = part.patternAt[index - part.first];
    this.tick = part.tickAt[index - part.first];
    this.events = this.pattern.events.flatMap((piece) => part.data.pieces[piece]);
    /** @type {Map<number, number[]>} */
    this.kinds = new Map();
    for (const event of this.events) {
      const node = eventNode(event);
      this.kinds.set(node, [...this.kindsOf(node).filter((kind) => kind !== eventKind(event)), eventKind(event)]);
    }
  }

  /**
   * @param {number} node
   * @returns {number[]} Its results and its halt, in order and each kind once.
   */
  kindsOf(node) {
    return this.kinds.get(node) ?? [];
  }

  /**
   * @param {"why" | "outcomes"} question
   * @param {number} node
   * @returns {{ text: string, decider: number, tick: number | undefined, values: Value[] } | undefined}
   */
  reason(question, node) {
    const { pieces, reasons, decisions, series } = this.part.data;
    const reason = reasons[this.pattern[question].flatMap((piece) => pieces[piece])[node]];
    if (!reason) return undefined;
    const tick = reason.tick === null ? undefined : valueAt(decisions[reason.tick], this.index);
    return { ...reason, tick, values: this.read(reason.series.map((index) => series[index])) };
  }

  /**
   * @param {number | null} node Null for the clock and the user's values.
   * @returns {Value[]}
   */
  values(node) {
    return this.read(this.part.seriesOf.get(node) ?? []);
  }

  /**
   * @param {Series[]} all
   * @returns {Value[]} Of those that have one in this step.
   */
  read(all) {
    return all.flatMap((series) => {
      const text = valueAt(series, this.index);
      return typeof text === "string" ? [{ node: series.node, name: series.name, text }] : [];
    });
  }
}
