/* exported Recording, SUCCESS, FAILURE, RUNNING, STATUS_NAMES */
"use strict";

/**
 * @typedef {object} TreeNode
 * @property {number | null} parent
 * @property {string} kind
 * @property {string} text
 * @property {string | null} label
 * @property {string | null} arm
 * @property {string} path
 * @property {string | null} source
 */

/**
 * @typedef {object} Data
 * @property {number} format
 * @property {TreeNode[]} nodes In pre-order.
 * @property {string[]} traces What the nodes did in a step, in order: "a" plus a node's mark, or
 *   a decimal count of nodes that did nothing.
 * @property {[trace: number, steps: number][]} runs A step is a tick, or a halt between ticks.
 * @property {number} droppedTicks
 * @property {boolean} heardAnotherTree
 */

const FORMAT = 1;

// The bits of a mark.
const [SUCCESS, FAILURE, RUNNING, STATUS, HALTED] = [1, 2, 3, 3, 4];
const STATUS_NAMES = ["", "Success", "Failure", "Running"];

const LETTER_A = "a".charCodeAt(0);
const DIGIT_0 = "0".charCodeAt(0);

/**
 * @param {string} trace
 * @param {(node: number, mark: number) => void} visit
 */
function forEachMark(trace, visit) {
  for (let at = 0, node = 0, skip = 0; at < trace.length; at++) {
    const code = trace.charCodeAt(at);
    if (code < LETTER_A) {
      skip = skip * 10 + code - DIGIT_0;
    } else {
      node += skip;
      skip = 0;
      visit(node++, code - LETTER_A);
    }
  }
}

/** What every node did in one step. */
class Step {
  /**
   * @param {string} trace
   * @param {TreeNode[]} nodes
   * @param {number[][]} children
   */
  constructor(trace, nodes, children) {
    this.nodes = nodes;
    this.children = children;
    this.marks = new Uint8Array(children.length);
    forEachMark(trace, (node, mark) => (this.marks[node] = mark));
  }

  /**
   * @param {number} node
   * @returns {number} 0 if it was not ticked.
   */
  status(node) {
    return this.marks[node] & STATUS;
  }

  /**
   * @param {number} node
   * @returns {boolean}
   */
  halted(node) {
    return (this.marks[node] & HALTED) !== 0;
  }

  /**
   * The behaviour: the leaves that were left running, or else the one that had the last word.
   * @param {number} node
   * @returns {number[]}
   */
  chosen(node = 0) {
    const ticked = this.children[node].filter((child) => this.status(child));
    if (ticked.length === 0) return this.status(node) ? [node] : [];
    if (["random_selector", "random_sequence"].includes(this.nodes[node].kind)) {
      // The order of the draws is not recorded, so any child that answered as the node did may be last.
      const alike = ticked.filter((child) => this.status(child) === this.status(node));
      return alike.flatMap((child) => this.chosen(child));
    }
    const running = ticked.filter((child) => this.marks[child] === RUNNING);
    return (running.length > 0 ? running : ticked.slice(-1)).flatMap((child) => this.chosen(child));
  }
}

class Recording {
  /** @param {Data} data */
  constructor(data) {
    if (data.format !== FORMAT) {
      throw new Error(`This recording has format ${data.format}, and the page reads format ${FORMAT}.`);
    }
    this.nodes = data.nodes;
    this.traces = data.traces;
    /** @type {number[][]} */
    this.children = data.nodes.map(() => []);
    data.nodes.forEach(({ parent }, node) => parent !== null && this.children[parent].push(node));

    this.length = data.runs.reduce((sum, [, steps]) => sum + steps, 0);
    /** The trace of each step. */
    this.traceAt = new Uint32Array(this.length);
    /** The number of each tick, from 1. A halt has that of the tick before it. */
    this.tickAt = new Float64Array(this.length);
    let [position, tick] = [0, data.droppedTicks];
    for (const [trace, steps] of data.runs) {
      const isTick = (data.traces[trace].charCodeAt(0) - LETTER_A) & STATUS;
      for (const end = position + steps; position < end; position++) {
        this.traceAt[position] = trace;
        this.tickAt[position] = isTick ? ++tick : tick;
      }
    }
    this.ticks = tick - data.droppedTicks;
  }

  /**
   * @param {number} position
   * @returns {Step}
   */
  step(position) {
    return new Step(this.traces[this.traceAt[position]], this.nodes, this.children);
  }

  /**
   * @param {number} trace
   * @param {(node: number, status: number) => void} visit
   */
  forEachResult(trace, visit) {
    forEachMark(this.traces[trace], (node, mark) => mark & STATUS && visit(node, mark & STATUS));
  }

  /**
   * The nearest step that way whose behaviour is not that of the step before it. The first step
   * counts as one.
   * @param {number} from
   * @param {1 | -1} direction
   * @returns {number | undefined}
   */
  change(from, direction) {
    /** @type {Map<number, string>} */
    const known = new Map();
    /** @param {number} position */
    const behaviour = (position) => {
      const trace = this.traceAt[position];
      if (!known.has(trace)) {
        const step = this.step(position);
        known.set(trace, `${step.status(0)} ${step.chosen().join()}`);
      }
      return known.get(trace);
    };
    for (let at = from + direction; at >= 0 && at < this.length; at += direction) {
      if (at === 0 || behaviour(at) !== behaviour(at - 1)) return at;
    }
    return undefined;
  }
}
