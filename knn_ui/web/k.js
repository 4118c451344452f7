// The slider for k on the dashboard, where a release changes the link.

import { change } from "./address.js";
import { unheard } from "./outbox.js";
import { currentK, slider } from "./slider.js";

/** @param {Component<{k: number, largest: number, heard: number}>} component */
export default function ({ data, parentElement }) {
  const state = (parentElement.knn ??= {});
  state.slider ??= slider(parentElement, (k) => {
    if (k !== state.k) change(`k=${k}`);
    state.k = k;
  });
  // The server's answer to an earlier release must not pull the slider back.
  const isAhead = state.k && (unheard("link", data.heard).length || state.slider.isBusy());
  if (!isAhead) state.k = data.k;
  const k = isAhead ? currentK() : data.k;
  if (k !== currentK() || data.largest !== state.largest) state.slider.move(k, data.largest);
  state.largest = data.largest;
}
