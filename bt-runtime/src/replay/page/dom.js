/* exported badge, byId, element, formatted, nameThePage, nodeText, notify, update */
"use strict";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks its "${id}" element.`);
  return found;
}

/**
 * Strings become text nodes, so nothing in a tree is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Changes only what differs, so that the rest keeps its focus and its layout.
 * @param {Element} parent
 * @param {Node[]} children
 */
function update(parent, children) {
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof Element && child instanceof Element) imitate(old, child);
    else old.nodeValue = child.nodeValue;
  });
}

/**
 * @param {Element} old
 * @param {Element} model
 */
function imitate(old, model) {
  for (const name of new Set([...old.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  update(old, [...model.childNodes]);
}

const NUMBERS = new Intl.NumberFormat("en");

/**
 * @param {number} number
 * @returns {string}
 */
function formatted(number) {
  return NUMBERS.format(number);
}

/**
 * @param {"recording" | "connection" | "restart" | "move"} topic
 * @param {string} text Nothing, to take the topic's notice away.
 */
function notify(topic, text = "") {
  const notice = byId(`${topic}-notice`, HTMLElement);
  if (notice.textContent !== text) notice.textContent = text;
}

/** @param {string | undefined} agent */
function nameThePage(agent) {
  document.title = [agent, "Behavior tree replay"].filter(Boolean).join(" · ");
  byId("name", HTMLElement).textContent = agent ?? "";
}

/**
 * A word and a symbol, so that colour is never the only sign.
 * @param {string} word
 * @returns {HTMLElement}
 */
function badge(word) {
  return element("span", `badge ${word.toLowerCase()}`, word);
}

/**
 * @param {TreeNode} node
 * @returns {HTMLElement}
 */
function nodeText({ text, label, arm }) {
  const code = element("code", "");
  if (arm !== null) code.append(element("i", "", `${arm} => `));
  code.append(element("b", "", label ?? ""), text.slice(label?.length ?? 0));
  return code;
}
