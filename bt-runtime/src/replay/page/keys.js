/* exported bindKeys */
"use strict";

/** The keys with which a focused panel scrolls. */
const SCROLL_KEYS = ["PageUp", "PageDown", "Home", "End"];

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the browser or the focused control has a use of its own for the key.
 */
function isTaken({ target, key, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input:not([type=checkbox])")) return true;
  return target.closest(".scrolls") !== null && SCROLL_KEYS.includes(key);
}

/** @param {Record<string, (() => void) | undefined>} actions By the key's name, as in `Shift+ArrowLeft`. */
function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    // Some keyboards need Shift for a character such as `/`.
    const action = actions[(event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key];
    if (!action || isTaken(event)) return;
    event.preventDefault();
    action();
  });
}
