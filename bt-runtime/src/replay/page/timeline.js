/* global byId, element, eventKind, eventNode, formatted, shortPath, update, Rows */
/* global EVENT_NAMES, FAILURE, HALTED, RUNNING, SUCCESS */
/* exported Timeline */
"use strict";

const SVG = "http://www.w3.org/2000/svg";

/** With more steps than this in view, a column shows all that happened in several. */
const MOST_COLUMNS = 600;

/** The kind, top and height of each bar, from back to front. Height and place tell them apart. */
const BARS = [
  [RUNNING, 3, 13],
  [SUCCESS, 6, 7],
  [FAILURE, 8.5, 2],
  [HALTED, 0, 2],
];

/** What every node of one version of the tree did over a stretch of the recording. */
class Stretch {
  /**
   * @param {Recording} recording
   * @param {Outline} outline
   * @param {number} start
   * @param {number} span
   */
  constructor(recording, outline, start, span) {
    this.recording = recording;
    this.outline = outline;
    this.start = start;
    this.span = span;
    const columns = (this.columns = Math.min(span, MOST_COLUMNS));
    /** @type {Map<number, SVGElement>} */
    this.drawn = new Map();
    /** For each node and column, a bit for each kind of event. */
    this.cells = new Uint8Array(outline.nodes.length * columns);
    for (const { first, length, patternAt, data, outline: own } of recording.parts) {
      const lastColumn = new Int32Array(data.pieces.length).fill(-1);
      for (let index = Math.max(first, start); index < Math.min(first + length, start + span); index++) {
        const column = Math.floor(((index - start) * columns) / span);
        for (const piece of patternAt[index - first].events) {
          if (lastColumn[piece] === column) continue;
          lastColumn[piece] = column;
          for (const event of data.pieces[piece]) {
            const node = outline.counterpart(own, eventNode(event));
            if (node !== undefined) this.cells[node * columns + column] |= 1 << eventKind(event);
          }
        }
      }
    }
  }

  /**
   * @param {number} node
   * @returns {SVGElement}
   */
  bars(node) {
    const bars = this.drawn.get(node) ?? this.draw(node);
    this.drawn.set(node, bars);
    return bars;
  }

  /**
   * @param {number} node
   * @returns {SVGElement}
   */
  draw(node) {
    const cells = this.cells.subarray(node * this.columns, (node + 1) * this.columns);
    const bars = document.createElementNS(SVG, "svg");
    bars.setAttribute("preserveAspectRatio", "none");
    bars.setAttribute("viewBox", `0 0 ${this.columns} 16`);
    for (const [kind, top, height] of BARS) {
      let outline = "";
      for (let from = 0, to = 0; from < cells.length; from = ++to) {
        while (to < cells.length && cells[to] & (1 << kind)) to++;
        if (to > from) outline += `M${from} ${top}H${to}v${height}H${from}z`;
      }
      const path = bars.appendChild(document.createElementNS(SVG, "path"));
      path.setAttribute("class", EVENT_NAMES[kind].toLowerCase());
      path.setAttribute("d", outline);
    }
    return bars;
  }
}

/** A lane for each leaf that ran, and one for the selected node. */
class Timeline {
  /**
   * @param {(index: number) => void} seek
   * @param {(node: number) => void} select
   */
  constructor(seek, select) {
    const panel = byId("lanes", HTMLElement);
    this.axis = byId("axis", HTMLElement);
    this.cursor = byId("cursor", HTMLElement);
    /** @type {Stretch | undefined} */
    this.stretch = undefined;
    /** @type {number[]} */
    this.leaves = [];

    /** @param {MouseEvent} event */
    const isOnBars = (event) => {
      if (!(event.target instanceof Element && event.target.matches(".lane"))) return false;
      const bars = event.target.children[1].getBoundingClientRect();
      // On a narrow screen the name is above the bars.
      return event.clientX >= bars.left && event.clientY >= bars.top - 5;
    };
    /** @param {MouseEvent} event */
    const scrub = ({ clientX }) => {
      if (!this.stretch) return;
      const [{ left, width }, { start, span }] = [this.axis.getBoundingClientRect(), this.stretch];
      seek(start + Math.max(0, Math.min(Math.floor(((clientX - left) / width) * span), span - 1)));
    };
    this.rows = new Rows(panel, (node, event) => (isOnBars(event) ? scrub(event) : select(node)));
    // Only a mouse drags. A finger that moves is scrolling, and one that does not makes a click.
    panel.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse" || event.button !== 0 || !isOnBars(event)) return;
      panel.setPointerCapture(event.pointerId);
      scrub(event);
    });
    panel.addEventListener("pointermove", (event) => panel.hasPointerCapture(event.pointerId) && scrub(event));
  }

  /**
   * @param {View} view
   * @param {number} zoom How many steps to have in view.
   */
  show({ recording, step, nodes, selected, focus }, zoom) {
    const { outline } = step.part;
    if (recording !== this.stretch?.recording || outline !== this.stretch.outline) {
      [this.leaves, this.stretch] = [leavesThatRan(recording, outline), undefined];
    }
    const stretch = this.stretchAround(recording, step, Math.min(zoom, recording.length));
    this.cursor.style.left = `${((step.index - stretch.start + 0.5) / stretch.span) * 100}%`;
    this.drawAxis(stretch);
    drawReloads(stretch);

    const lanes = [...new Set([...this.leaves, selected ?? this.leaves[0]])].sort((a, b) => a - b);
    /** @type {(row: HTMLElement, node: number) => void} */
    const fill = (row, node) => {
      row.className = `lane${step.pattern.chosen.includes(node) ? " current" : ""}${node === selected ? " selected" : ""}`;
      row.title = nodes[node].path;
      update(row, [shortPath(nodes[node]), stretch.bars(node).cloneNode(true)]);
    };
    this.rows.show(lanes, fill, focus);
  }

  /**
   * @param {Recording} recording
   * @param {Step} step
   * @param {number} span
   * @returns {Stretch} The one in view, for as long as it has the step.
   */
  stretchAround(recording, { index, part }, span) {
    const old = this.stretch;
    if (old?.span === span && index >= old.start && index < old.start + span) return old;
    const start = Math.min(index - Math.floor(span / 2), recording.last + 1 - span);
    return (this.stretch = new Stretch(recording, part.outline, Math.max(recording.first, start), span));
  }

  /** @param {Stretch} stretch */
  drawAxis({ recording, start, span }) {
    const offsets = new Set([0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(share * (span - 1))));
    const labels = [...offsets].map((offset) => {
      const label = element("span", "", formatted(recording.tickAt(start + offset)));
      const share = `${((offset + 0.5) / span) * 100}%`;
      // Shifted by the same share of its own width, so that those at the ends stay inside.
      Object.assign(label.style, { left: share, translate: `-${share}` });
      return label;
    });
    update(this.axis, labels);
  }
}

/** @param {Stretch} stretch */
function drawReloads({ recording, start, span }) {
  const lines = recording.reloads
    .filter((first) => first > start && first < start + span)
    .map((first) => {
      const line = element("div", "reload");
      line.style.left = `${((first - start) / span) * 100}%`;
      return line;
    });
  update(byId("reloads", HTMLElement), lines);
}

/**
 * @param {Recording} recording
 * @param {Outline} outline
 * @returns {number[]} Without the conditions, unless there is nothing else.
 */
function leavesThatRan({ parts }, outline) {
  const { nodes, parents } = outline;
  /** @param {number} node */
  const hasRun = (node) => parts.some((part) => part.heard.has(part.outline.counterpart(outline, node) ?? -1));
  const leaves = [...nodes.keys()].filter((node) => !parents.has(node) && hasRun(node));
  const workers = leaves.filter((node) => nodes[node].kind !== "cond");
  return [workers, leaves].find(({ length }) => length > 0) ?? [0];
}
