/* global element */
/* exported Rows, shortPath */
"use strict";

/** A scrolling list that makes only the rows in view, so that its length costs nothing. */
class Rows {
  /**
   * @param {HTMLElement} panel Its style gives the height of a row as `--row`.
   * @param {(item: number, event: MouseEvent) => void} press
   */
  constructor(panel, press) {
    this.panel = panel;
    this.list = element("div", "rows");
    /** @type {number[]} */
    this.items = [];
    /** @type {(row: HTMLElement, item: number) => void} */
    this.fill = () => {};
    /** @type {HTMLElement[]} They stay while their content changes, or a click could be lost. */
    this.rows = [];
    /** @type {number | undefined} */
    this.wanted = undefined;
    this.first = 0;
    // In pixels. They are kept, since to ask for them after a change lays the page out.
    this.top = 0;
    this.height = 0;
    this.rowHeight = 1;
    panel.append(this.list);
    panel.addEventListener("click", (event) => {
      const index = this.rows.findIndex((row) => row === event.target);
      if (index >= 0) press(this.items[this.first + index], event);
    });
    panel.addEventListener("scroll", () => {
      this.top = panel.scrollTop;
      if (this.firstInView() !== this.first) this.draw();
    });
    new ResizeObserver(() => {
      this.measure();
      this.show(this.items, this.fill, this.wanted);
    }).observe(panel);
  }

  measure() {
    this.top = this.panel.scrollTop;
    this.height = this.panel.clientHeight;
    this.rowHeight = parseFloat(getComputedStyle(this.panel).getPropertyValue("--row"));
  }

  /**
   * @param {number[]} items
   * @param {(row: HTMLElement, item: number) => void} fill
   * @param {number | undefined} wanted An item to bring into view.
   */
  show(items, fill, wanted) {
    [this.items, this.fill, this.wanted] = [items, fill, wanted];
    this.list.style.height = `calc(${items.length} * var(--row))`;
    if (this.height === 0) this.measure();
    const { top, height, rowHeight } = this;
    const at = wanted === undefined ? -1 : items.indexOf(wanted) * rowHeight;
    const isHidden = at >= 0 && (at < top || at + rowHeight > top + height);
    const goal = isHidden ? at - (height - rowHeight) / 2 : top;
    this.top = Math.max(0, Math.min(goal, items.length * rowHeight - height));
    // Scrolling lays the page out, so it waits until all the lists have changed.
    if (this.top !== top) queueMicrotask(() => (this.panel.scrollTop = this.top));
    this.draw();
  }

  /** @returns {number} */
  firstInView() {
    return Math.max(0, Math.floor(this.top / this.rowHeight));
  }

  draw() {
    this.first = this.firstInView();
    const shown = this.items.slice(this.first, this.first + Math.ceil(this.height / this.rowHeight) + 1);
    this.list.style.paddingTop = `calc(${this.first} * var(--row))`;
    for (const row of this.rows.splice(shown.length)) row.remove();
    shown.forEach((item, index) => {
      this.rows[index] ??= this.list.appendChild(element("div", ""));
      this.fill(this.rows[index], item);
    });
  }
}

/**
 * A node's path on one line. It gives up its beginning first, and so keeps the node's own name.
 * @param {TreeNode} node
 * @returns {HTMLElement}
 */
function shortPath({ path, name, label, kind }) {
  const cut = path.lastIndexOf(name ?? label ?? kind);
  // A plain space at its end would be moved to its beginning.
  const way = element("span", "way", element("bdi", "", path.slice(0, cut).replace(/ $/, "\u00a0")));
  return element("code", "path", way, element("span", "own", path.slice(cut)));
}
