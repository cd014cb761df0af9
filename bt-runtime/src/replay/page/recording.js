/* global Part, Step, eventKind, eventNode, HALTED, RUNNING */
/* exported Recording */
"use strict";

/** @typedef {"run" | "result" | "halt" | "change"} Occasion */

/** All the steps that the page holds, from `first` to `last`. */
class Recording {
  /** @param {Part[]} parts Each begins where the one before it ends. */
  constructor(parts) {
    this.parts = parts;
    this.first = parts[0].first;
    this.length = parts.reduce((sum, { length }) => sum + length, 0);
    this.last = this.first + this.length - 1;
    this.droppedTicks = parts[0].data.droppedTicks;
    this.lastTick = this.length > 0 ? this.tickAt(this.last) : this.droppedTicks;
    /** The first step after each reload. */
    this.reloads = parts
      .filter(({ data, length }, index) => length > 0 && index > 0 && data.version !== parts[index - 1].data.version)
      .map(({ first }) => first);
  }

  /**
   * @param {Data[]} news
   * @param {Recording} [before] Its steps are kept, if the new ones follow them.
   * @returns {Recording}
   */
  static of(news, before) {
    const parts = before && news[0].firstStep === before.last + 1 ? [...before.parts] : [];
    for (const data of news) parts.push(new Part(data, (parts.at(-1) ?? before?.parts.at(-1))?.outline));
    return new Recording(parts.filter(({ length }, index) => length > 0 || index === parts.length - 1));
  }

  /** @returns {Data[]} What makes this recording again, with the nodes of each version once. */
  toData() {
    return this.parts.map(({ data, outline }, index) => ({
      ...data,
      nodes: outline === this.parts[index - 1]?.outline ? null : outline.nodes,
    }));
  }

  /**
   * @param {number} key
   * @returns {TreeNode | undefined} As it is in the last version that has it.
   */
  nodeWith(key) {
    const outline = this.parts.findLast((part) => part.outline.indexByKey.has(key))?.outline;
    return outline?.nodes.find((node) => node.key === key);
  }

  /**
   * @param {number} index
   * @returns {Part}
   */
  partAt(index) {
    return this.parts.findLast(({ first }) => first <= index) ?? this.parts[0];
  }

  /**
   * @param {number} index
   * @returns {Step}
   */
  step(index) {
    return new Step(this.partAt(index), index);
  }

  /**
   * @param {number} index
   * @returns {number}
   */
  tickAt(index) {
    const { tickAt, first } = this.partAt(index);
    return tickAt[index - first];
  }

  /**
   * @param {number} tick
   * @param {boolean} isHalt Whether to find the halt after that tick.
   * @returns {number | undefined}
   */
  indexOf(tick, isHalt) {
    for (const { first, tickAt, patternAt } of this.parts) {
      const found = tickAt.findIndex((other, at) => other === tick && patternAt[at].isTick !== isHalt);
      if (found >= 0) return first + found;
    }
    return undefined;
  }

  /**
   * @template T
   * @param {(pattern: Pattern, part: Part) => T} read
   * @returns {(index: number) => T} It reads each pattern once.
   */
  reader(read) {
    /** @type {Map<Pattern, T>} */
    const known = new Map();
    return (index) => {
      const part = this.partAt(index);
      const pattern = part.patternAt[index - part.first];
      const value = known.get(pattern) ?? read(pattern, part);
      known.set(pattern, value);
      return value;
    };
  }

  /**
   * @param {number} from
   * @param {1 | -1} direction
   * @param {(index: number) => boolean} isWanted
   * @returns {number | undefined}
   */
  find(from, direction, isWanted) {
    for (let index = from + direction; index >= this.first && index <= this.last; index += direction) {
      if (isWanted(index)) return index;
    }
    return undefined;
  }

  /**
   * The nearest step in which other leaves are chosen, or the tree gives another result or is new.
   * @param {number} from
   * @param {1 | -1} direction
   * @returns {number | undefined}
   */
  change(from, direction) {
    const behaviour = this.reader(
      ({ events, chosen }, { data }) => `${data.version} ${data.pieces[events.at(-1) ?? 0].at(-1)} ${chosen}`,
    );
    return this.find(from, direction, (index) => index > this.first && behaviour(index) !== behaviour(index - 1));
  }

  /**
   * The nearest step in which a node starts a run, finishes, is halted, or does other than before.
   * @param {number} key
   * @param {Occasion} occasion
   * @param {number} from
   * @param {1 | -1} direction
   * @returns {number | undefined}
   */
  occasion(key, occasion, from, direction) {
    const kindsAt = this.reader(({ events }, { data: { pieces }, outline }) => {
      const node = outline.indexByKey.get(key);
      return events.flatMap((piece) => pieces[piece].filter((event) => eventNode(event) === node)).map(eventKind);
    });
    /** @param {number} index A running node need not be ticked, so this looks further than a step. */
    const kindBefore = (index) => {
      const earlier = this.find(index, -1, (other) => kindsAt(other).length > 0);
      return earlier === undefined ? undefined : kindsAt(earlier).at(-1);
    };
    /** @type {Record<Occasion, (index: number) => boolean>} */
    const tests = {
      run: (index) =>
        kindsAt(index).some((kind, at, kinds) => kind !== HALTED && (kinds[at - 1] ?? kindBefore(index)) !== RUNNING),
      result: (index) => kindsAt(index).some((kind) => kind !== RUNNING && kind !== HALTED),
      halt: (index) => kindsAt(index).includes(HALTED),
      change: (index) => index > this.first && kindsAt(index).join() !== kindsAt(index - 1).join(),
    };
    return this.find(from, direction, tests[occasion]);
  }
}
