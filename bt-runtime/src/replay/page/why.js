/* global badge, element, nodeText, FAILURE, RUNNING, STATUS_NAMES, SUCCESS */
/* exported explain */
"use strict";

/** @type {Record<string, string>} Why a node gives an answer that no child gave it. */
const OWN_REASONS = {
  cooldown: "still cooling down",
  timeout: "out of time",
  once: "its remembered result",
  utility: "every score is NaN",
  memory_utility: "every score is NaN",
  random: "every weight is 0",
  random_selector: "every weight is 0",
  random_sequence: "every weight is 0",
  limit: "no runs left",
  with_some: "no value",
  for_each: "no items",
  uninterruptible: "the result that it held back",
};

/**
 * The nodes at which the answer of `node` began.
 * @param {TreeNode[]} nodes
 * @param {Step} step
 * @param {number} node
 * @returns {number[]}
 */
function causes(nodes, step, node) {
  const { kind } = nodes[node];
  // The condition of an `if_else` chooses the branch, whichever way it answers.
  const eitherWay = ["invert", "if_else", "memory_if_else"].includes(kind);
  const decides = (/** @type {number} */ child) =>
    eitherWay ? step.status(child) : step.status(child) === step.status(node);
  const deciding = step.children[node].filter(decides);
  return deciding.length > 0 ? deciding.flatMap((child) => causes(nodes, step, child)) : [node];
}

/**
 * Says what a step chose, what failed and held on the way there, and what it halted.
 * @param {Recording} recording
 * @param {Step} step
 * @returns {HTMLElement[]}
 */
function explain({ nodes, children }, step) {
  const all = [...nodes.keys()];
  const chosen = step.chosen();
  /** @param {number} node */
  const parentOf = (node) => nodes[node].parent ?? node;

  /** @type {Set<number>} */
  const way = new Set();
  for (let node of chosen) {
    for (; !way.has(node); node = parentOf(node)) way.add(node);
  }

  /**
   * @param {number} node
   * @param {string} word
   * @param {Node} text
   * @param {string} note
   */
  const line = (node, word, text, note = "") => {
    const decidedAlone = word !== "Halted" && !children[node].some((child) => step.status(child));
    const remark = (decidedAlone && OWN_REASONS[nodes[node].kind]) || note;
    return element("li", "", badge(word), element("span", "", text, " ", element("span", "note", remark)));
  };
  /** @param {number} node */
  const pathOf = (node) => element("code", "", nodes[node].path);
  /** @param {number} node */
  const answer = (node) => STATUS_NAMES[step.status(node)];
  /**
   * @param {number[]} branches
   * @param {string} verb
   */
  const reasons = (branches, verb) =>
    branches.flatMap((branch) =>
      causes(nodes, step, branch).map((cause) => {
        const effect = branch === cause ? "" : `so ${nodes[branch].label ?? nodes[branch].text} ${verb}`;
        return line(cause, answer(cause), nodeText(nodes[cause]), effect);
      }),
    );

  // Each branch that was given up, by its topmost node. A failure that is inverted gives up nothing.
  const failed = all.filter((node) => {
    const { parent } = nodes[node];
    if (parent === null || step.status(node) !== FAILURE || nodes[parent].kind === "invert") return false;
    return parent === 0 || step.status(parent) !== FAILURE;
  });
  const held = all.filter((node) => step.status(node) === SUCCESS && !way.has(node) && way.has(parentOf(node)));
  const halted = all.filter((node) => step.halted(node) && !children[node].some((child) => step.halted(child)));
  const arms = all.filter((node) => way.has(node) && nodes[node].arm !== null);

  const outcome = step.status(0) === RUNNING ? "Chosen" : `The tree ended in ${answer(0)} at`;
  /** @param {number} node */
  const armLine = (node) => line(node, answer(node), nodeText(nodes[node]), `in ${nodes[parentOf(node)].text}`);

  /** @type {[string, string, HTMLElement[]][]} The list that can be long comes last. */
  const parts = [
    ["chosen", outcome, chosen.map((node) => line(node, answer(node), pathOf(node)))],
    ["stopped", "Halted", halted.map((node) => line(node, "Halted", pathOf(node)))],
    ["arms", "Picked by case, score or weight", arms.map(armLine)],
    ["held", "Passed on the way", reasons(held, "succeeded")],
    ["failed", step.status(0) === FAILURE ? "Ruled out" : "Ruled out ahead of it", reasons(failed, "failed")],
  ];
  return parts
    .filter(([, , lines]) => lines.length > 0)
    .map(([name, title, lines]) => element("div", name, element("h3", "", title), element("ul", "", ...lines)));
}
