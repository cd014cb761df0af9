/* global badge, byId, element, formatted, nodeText, placeOf, hashOf, update, EVENT_NAMES, HALTED */
/* exported showAnswers */
"use strict";

/** The longest list in the panel. A wide `parallel` can choose hundreds of nodes. */
const MOST_LISTED = 12;

/**
 * @param {View} view
 * @param {number} node
 * @param {number} [tick] Another than the one in view.
 * @returns {HTMLElement}
 */
function nodeLink(view, node, tick) {
  const link = element("a", "", element("code", "", view.nodes[node].path));
  const place = { ...placeOf(view), node: String(view.nodes[node].key) };
  if (tick !== undefined) Object.assign(place, { tick: String(tick), halt: undefined });
  link.href = hashOf(place);
  return link;
}

/**
 * @param {string} className
 * @param {string} title
 * @param {HTMLElement[]} content
 * @returns {HTMLElement[]} Nothing, if there is no content.
 */
function block(className, title, content) {
  return content.length > 0 ? [element("div", className, element("h3", "", title), ...content)] : [];
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement | HTMLElement[]} describe
 * @returns {HTMLElement[]}
 */
function listOf(items, describe) {
  const lines = items.slice(0, MOST_LISTED).flatMap(describe);
  const rest = items.length - MOST_LISTED;
  return rest > 0 ? [...lines, element("p", "note", `And ${formatted(rest)} more.`)] : lines;
}

/**
 * @param {View} view
 * @param {Value} value
 * @returns {HTMLElement}
 */
function valueLine({ nodes }, { node, name, text }) {
  const owner = element("span", "note", node === null ? "" : nodes[node].path);
  return element("p", "value", element("code", "", `${name} = ${text}`), " ", owner);
}

/**
 * @param {string} text With code between backticks.
 * @returns {(HTMLElement | string)[]}
 */
function prose(text) {
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 === 1 ? element("code", "", piece) : piece));
}

/**
 * @param {View} view
 * @param {"why" | "outcomes"} question
 * @param {number} node
 * @returns {HTMLElement[]} The reason, a link to the node and tick that decided, and its values.
 */
function answer(view, question, node) {
  const reason = view.step.reason(question, node);
  if (!reason) return [];
  const { text, decider, tick, values } = reason;
  const isKept = tick === undefined || tick > view.recording.droppedTicks;
  const link = nodeLink(view, decider, isKept ? tick : undefined);
  const when =
    tick === undefined && !view.step.pattern.isTick ? "this halt" : `tick ${formatted(tick ?? view.step.tick)}`;
  link.append(` at ${when}`);
  return [
    element("p", "reason", ...prose(text)),
    element("p", "decider note", "Decided by ", link, isKept ? "" : ", which is no longer kept"),
    ...listOf(values, (value) => valueLine(view, value)),
  ];
}

/**
 * @param {View} view
 * @param {number} node
 * @param {HTMLElement} name
 * @returns {HTMLElement}
 */
function headline({ step }, node, name) {
  return element("p", "headline", name, ...step.kindsOf(node).flatMap((kind) => [" ", badge(EVENT_NAMES[kind])]));
}

/**
 * @param {View} view
 * @returns {HTMLElement[]} What the step chose and what it halted.
 */
function aboutStep(view) {
  const { step, nodes } = view;
  /** @param {number} node */
  const isHalted = (node) => step.kindsOf(node).includes(HALTED);
  const halted = [...step.kinds.keys()].filter(isHalted);
  const above = new Set(halted.map((node) => nodes[node].parent));
  /** @type {(question: "why" | "outcomes") => (node: number) => HTMLElement[]} */
  const told = (question) => (node) => [headline(view, node, nodeLink(view, node)), ...answer(view, question, node)];
  return [
    ...block("chosen", "Chosen", listOf(step.pattern.chosen, told("why"))),
    ...block(
      "stopped",
      "Halted",
      listOf(
        halted.filter((node) => !above.has(node)),
        told("outcomes"),
      ),
    ),
  ];
}

/**
 * @param {View} view
 * @param {number} node
 * @returns {HTMLElement[]}
 */
function aboutNode(view, node) {
  const { path, source } = view.nodes[node];
  const kinds = view.step.kindsOf(node);
  const where = element("p", "note", [path, source].filter(Boolean).join(" · "));
  const outcome = kinds.at(-1) === HALTED ? "Why it was halted" : `Why ${EVENT_NAMES[kinds.at(-1) ?? 0]}`;
  return [
    element("div", "asked", headline(view, node, nodeText(view.nodes[node])), where),
    ...block(
      "cause",
      kinds.some((kind) => kind !== HALTED) ? "Why it ran" : "Why it did not run",
      answer(view, "why", node),
    ),
    ...block("outcome", outcome, answer(view, "outcomes", node)),
  ];
}

/**
 * @param {TreeNode} node
 * @returns {HTMLElement}
 */
function aboutAbsentNode({ path }) {
  const text = " is not in the tree at this tick, since a reload came in between.";
  return element("div", "absent", element("code", "", path), text);
}

/**
 * @param {View} view
 * @returns {HTMLElement[]} The clock, the user's values, and those of the asked nodes and above.
 */
function valuesInScope(view) {
  const { nodes, selected, step } = view;
  /** @type {Set<number | null>} */
  const scope = new Set();
  for (const end of selected === undefined ? step.pattern.chosen.slice(0, MOST_LISTED) : [selected]) {
    for (let node = /** @type {number | null} */ (end); node !== null; node = nodes[node].parent) scope.add(node);
  }
  return [null, ...[...scope].reverse()].flatMap((node) => step.values(node)).map((value) => valueLine(view, value));
}

/**
 * @param {View} view
 * @returns {HTMLElement[]}
 */
function hints(view) {
  const { version } = view.step.part.data;
  const latest = view.recording.parts.findLast(({ data }) => data.version === version);
  return listOf(latest?.data.hints ?? [], ({ node, text, firstTick }) => {
    const link = nodeLink(view, node, Math.max(firstTick, view.recording.droppedTicks + 1));
    link.replaceChildren("Show it");
    return element("p", "", ...prose(text), " ", link);
  });
}

/**
 * Shows the reasons that Rust worked out, for the selected node or else for the whole step.
 * @param {View} view
 */
function showAnswers(view) {
  const { selected, selection } = view;
  byId("jumps", HTMLElement).hidden = byId("unselect", HTMLElement).hidden = selection === undefined;
  byId("invitation", HTMLElement).hidden = selection !== undefined;
  update(byId("hints", HTMLElement), hints(view));
  update(byId("why", HTMLElement), [
    ...(selection !== undefined && selected === undefined ? [aboutAbsentNode(selection)] : []),
    ...(selected === undefined ? aboutStep(view) : aboutNode(view, selected)),
    ...block("values", "Values", valuesInScope(view)),
  ]);
}
