/* global badge, byId, element, eventKind, eventNode, shortPath, update, EVENT_NAMES, Rows */
/* exported EventList */
"use strict";

/** The results and halts of one step, in the order in which they happened. */
class EventList {
  /** @param {(node: number) => void} select */
  constructor(select) {
    /** @type {number[]} */
    this.events = [];
    this.rows = new Rows(byId("events", HTMLElement), (at) => select(eventNode(this.events[at])));
  }

  /** @param {View} view */
  show({ nodes, step: { events }, selected, focus }) {
    this.events = events;
    /** @type {(row: HTMLElement, at: number) => void} */
    const fill = (row, at) => {
      const node = nodes[eventNode(events[at])];
      row.className = eventNode(events[at]) === selected ? "event selected" : "event";
      row.title = node.text;
      update(row, [
        element("span", "note", String(at + 1)),
        badge(EVENT_NAMES[eventKind(events[at])]),
        shortPath(node),
      ]);
    };
    const wanted = events.findIndex((event) => eventNode(event) === focus);
    this.rows.show([...events.keys()], fill, wanted);
  }
}
