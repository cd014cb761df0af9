/* exported bindKeys */
"use strict";

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the browser or the focused list or text field has a use of its own for the key.
 */
function isTaken({ target, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey) return true;
  return target instanceof Element && target.matches("select, input:not([type=checkbox], [type=range])");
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
