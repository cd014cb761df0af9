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
    this.first = 0;
    panel.append(this.list);
    panel.addEventListener("click", (event) => {
      const index = this.rows.findIndex((row) => row === event.target);
      if (index >= 0) press(this.items[this.first + index], event);
    });
    panel.addEventListener("scroll", () => this.firstInView() !== this.first && this.draw());
    new ResizeObserver(() => this.draw()).observe(panel);
  }

  /**
   * @param {number[]} items
   * @param {(row: HTMLElement, item: number) => void} fill
   * @param {number | undefined} wanted An item to bring into view.
   */
  show(items, fill, wanted) {
    [this.items, this.fill] = [items, fill];
    this.list.style.height = `calc(${items.length} * var(--row))`;
    if (wanted !== undefined && items.includes(wanted)) {
      const { scrollTop, clientHeight } = this.panel;
      const height = this.rowHeight();
      const top = items.indexOf(wanted) * height;
      if (top < scrollTop || top + height > scrollTop + clientHeight) {
        this.panel.scrollTop = top - (clientHeight - height) / 2;
      }
    }
    this.draw();
  }

  /** @returns {number} */
  rowHeight() {
    return parseFloat(getComputedStyle(this.panel).getPropertyValue("--row"));
  }

  /** @returns {number} */
  firstInView() {
    return Math.max(0, Math.floor(this.panel.scrollTop / this.rowHeight()));
  }

  draw() {
    const room = Math.ceil(this.panel.clientHeight / this.rowHeight()) + 1;
    this.first = this.firstInView();
    const shown = this.items.slice(this.first, this.first + room);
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
