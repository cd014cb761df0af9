/* global badge, byId, element, formatted, nodeText, update, EVENT_NAMES, Rows */
/* exported TreeView */
"use strict";

/** The tree as an outline with the results of one step, and the search for a node. */
class TreeView {
  /** @param {(node: number | undefined) => void} select */
  constructor(select) {
    this.panel = byId("tree", HTMLElement);
    this.search = byId("search", HTMLInputElement);
    this.tickedOnly = byId("ticked-only", HTMLInputElement);
    this.rows = new Rows(this.panel, (node) => select(node === this.view?.selected ? undefined : node));
    /** @type {View | undefined} */
    this.view = undefined;
    /** @type {number[]} */
    this.depths = [];
    /** @type {number[]} */
    this.matches = [];

    this.tickedOnly.addEventListener("change", () => this.draw(this.view?.focus));
    this.search.addEventListener("input", () => {
      this.match();
      this.draw(this.matches[0] ?? this.view?.focus);
    });
    this.search.addEventListener("keydown", ({ key, shiftKey, isComposing }) => {
      if (key !== "Enter" || isComposing || this.matches.length === 0) return;
      select(this.beside(this.matches, shiftKey ? -1 : 1) ?? this.matches.at(shiftKey ? -1 : 0));
    });
    this.panel.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      select(this.beside(this.rows.items, event.key === "ArrowUp" ? -1 : 1) ?? this.view?.selected);
    });
  }

  /**
   * @param {number[]} nodes
   * @param {1 | -1} direction
   * @returns {number | undefined} The one of them that is next to the selected node.
   */
  beside(nodes, direction) {
    const selected = this.view?.selected ?? -direction * Infinity;
    return direction > 0 ? nodes.find((node) => node > selected) : nodes.findLast((node) => node < selected);
  }

  /** Finds the nodes whose path and text have every word that was typed. */
  match() {
    const words = this.search.value.toLowerCase().match(/\S+/g);
    this.matches = (this.view?.nodes ?? []).flatMap(({ path, arm, text }, node) => {
      const known = `${path} ${arm ?? ""} ${text}`.toLowerCase();
      return words?.every((word) => known.includes(word)) ? [node] : [];
    });
    byId("matches", HTMLElement).textContent = words ? `${formatted(this.matches.length)} found` : "";
  }

  /** @param {View} view */
  show(view) {
    const { nodes } = view;
    const isNewTree = nodes !== this.view?.nodes;
    this.view = view;
    if (isNewTree) {
      this.depths = [];
      for (const { parent } of nodes) this.depths.push(parent === null ? 0 : this.depths[parent] + 1);
      this.panel.style.setProperty("--levels", String(this.depths.reduce((a, b) => Math.max(a, b), 1)));
      this.match();
    }
    this.draw(view.focus);
  }

  /** @param {number | undefined} wanted */
  draw(wanted) {
    if (!this.view) return;
    const { view } = this;
    this.rows.show(this.listed(view), (row, node) => this.fill(row, node, view), wanted);
    this.panel.setAttribute("aria-activedescendant", view.selected === undefined ? "" : `node-${view.selected}`);
  }

  /**
   * @param {View} view
   * @returns {number[]} The nodes that the filters let through, with those above them.
   */
  listed({ nodes, step, selected }) {
    const isSearching = this.search.value.trim() !== "";
    if (!isSearching && !this.tickedOnly.checked) return [...nodes.keys()];
    /** @type {Set<number | null>} */
    const kept = new Set([null]);
    for (const end of [...(isSearching ? this.matches : step.kinds.keys()), selected ?? null]) {
      for (let node = end; node !== null && !kept.has(node); node = nodes[node].parent) kept.add(node);
    }
    return [...nodes.keys()].filter((node) => kept.has(node));
  }

  /**
   * @param {HTMLElement} row
   * @param {number} index
   * @param {View} view
   */
  fill(row, index, { nodes, step, selected }) {
    const node = nodes[index];
    const words = step.kindsOf(index).map((kind) => EVENT_NAMES[kind]);
    const values = step.values(index).map(({ name, text }) => `${name} = ${text}`);
    const indent = element("span", "indent");
    indent.style.setProperty("--depth", String(this.depths[index]));
    Object.assign(row, {
      id: `node-${index}`,
      className: `row ${words.at(-1)?.toLowerCase() ?? "idle"}`,
      title: node.text,
      role: "treeitem",
      ariaLevel: String(this.depths[index] + 1),
      ariaSelected: String(index === selected),
    });
    update(row, [
      indent,
      element("span", "node", nodeText(node)),
      element("span", "badges", ...words.map(badge)),
      element("code", "readings", values.join(", ")),
      element("span", "source", node.source?.split(/[/\\]/).at(-1) ?? ""),
    ]);
  }
}
