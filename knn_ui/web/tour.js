// The tour's buttons and keys. controls/tour.py draws the buttons, and acts on what is sent here.

import { send } from "./outbox.js";

const CLICKER = { PageDown: "next", PageUp: "back" };
const ARROWS = { ArrowRight: "next", ArrowLeft: "back" };
const USES_ARROWS = "input, textarea, select, [role=slider], [role=radiogroup]";

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-tour]");
  if (button) send("tour", button.getAttribute("data-tour"));
});

// It listens before the slider does, which would take a clicker's keys for steps of k.
document.addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!document.querySelector("nav[aria-label=Tour]") || document.querySelector("[role=dialog]")) return;
    const areArrowsTaken = target instanceof Element && target.closest(USES_ARROWS);
    const action = CLICKER[key] ?? (!areArrowsTaken && ARROWS[key]);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) send("tour", action);
  },
  { capture: true },
);
