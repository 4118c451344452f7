// The playground's own settings and Python's answer for its query. They travel beside the scene,
// so that moving the query sends no regions again.

import { unheard } from "./outbox.js";

const link = { told: null, changed: {}, listener: null };
const asText = (value) => [value].flat(2).join("_");

// The settings that count for a scene: the server's, overlaid with those that it has yet to hear.
export function current({ ground }) {
  return link.told?.ground === ground ? { ...link.told.settings, ...link.changed } : null;
}

// Python's answer, if it is for this very scene and these settings.
export function pythonsAnswer({ stamp }, settings) {
  const fits = (name) => asText(link.told.settings[name]) === asText(settings[name]);
  return link.told?.stamp === stamp && ["x", "y", "moved", "added"].every(fits) ? link.told.answer : null;
}

// The one listener is called now, and whenever the server has spoken.
export function listen(listener) {
  link.listener = listener;
  listener();
}

// Gives the changes as the link writes them.
export function change(settings) {
  Object.assign(link.changed, settings);
  return String(new URLSearchParams(Object.entries(settings).map(([name, value]) => [name, asText(value)])));
}

/** @param {Component} component */
export default function ({ data }) {
  if (!unheard("link", data.heard).length) link.changed = {};
  link.told = data;
  link.listener?.();
}
