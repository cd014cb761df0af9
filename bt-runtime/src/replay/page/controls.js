/* global bindKeys, byId, element */
/* exported connectControls */
"use strict";

const PAGE_STEPS = 100;

/** @type {[Occasion, string][]} What to jump to, and what that means. */
const OCCASIONS = [
  ["run", "start of a run"],
  ["result", "Success or Failure"],
  ["halt", "halt"],
  ["change", "tick that differs from the one before it"],
];

/**
 * A slider jumps to a finger that only meant to scroll, so a finger counts when it is lifted. The
 * browser cancels one that scrolls.
 * @param {Player} player
 */
function connectSlider(player) {
  const slider = byId("slider", HTMLInputElement);
  let isTouched = false;
  slider.addEventListener("input", () => isTouched || player.seek(slider.valueAsNumber));
  slider.addEventListener("pointerdown", ({ pointerType }) => (isTouched = pointerType !== "mouse"));
  slider.addEventListener("pointerup", () => {
    isTouched = false;
    player.seek(slider.valueAsNumber);
  });
  slider.addEventListener("pointercancel", () => {
    isTouched = false;
    slider.valueAsNumber = player.index;
  });
}

/** @param {Player} player */
function connectControls(player) {
  /** @param {number} steps */
  const move = (steps) => () => player.seek(player.index + steps);
  const buttons = {
    previous: move(-1),
    next: move(1),
    "previous-change": () => player.jumpToChange(-1),
    "next-change": () => player.jumpToChange(1),
    unselect: () => player.select(undefined),
  };
  for (const [id, press] of Object.entries(buttons)) byId(id, HTMLElement).addEventListener("click", press);
  bindKeys({
    ArrowLeft: buttons.previous,
    ArrowRight: buttons.next,
    "Shift+ArrowLeft": buttons["previous-change"],
    "Shift+ArrowRight": buttons["next-change"],
    PageUp: move(-PAGE_STEPS),
    PageDown: move(PAGE_STEPS),
    Home: move(-Infinity),
    End: move(Infinity),
    Escape: buttons.unselect,
    "/": () => byId("search", HTMLInputElement).focus(),
  });

  for (const [occasion, meaning] of OCCASIONS) {
    const [previous, next] = /** @type {const} */ ([-1, 1]).map((direction) => {
      const button = element("button", "", direction < 0 ? "‹" : "›");
      button.id = `${direction < 0 ? "previous" : "next"}-node-${occasion}`;
      button.title = button.ariaLabel = `This node's ${direction < 0 ? "previous" : "next"} ${meaning}`;
      button.addEventListener("click", () => player.jump(occasion, direction));
      return button;
    });
    byId("jumps", HTMLElement).append(element("span", "", previous, occasion, next));
  }

  connectSlider(player);
  const tick = byId("tick", HTMLInputElement);
  tick.addEventListener("change", () => {
    if (tick.value === "") player.show();
    else player.visit({ tick: tick.value, node: player.selection?.key.toString() });
  });
  byId("zoom", HTMLElement).addEventListener("change", () => player.show());
}
