// The playground's own settings and Python's answer for its query. They travel beside the scene,
// so that moving the query sends no regions again.

const link = { told: null, unanswered: {}, listener: null };
const asText = (value) => [value].flat(2).join("_");

// The settings that count for a scene: the server's, overlaid with those that it has yet to hear.
export function current({ ground }) {
  return link.told?.ground === ground ? { ...link.told.settings, ...link.unanswered } : null;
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

// Gives what to send. Earlier changes go again, since Streamlit merges messages that come close together.
export function change(settings) {
  const address = new URL(location.href);
  const changes = Object.entries(Object.assign(link.unanswered, settings)).map(([name, value]) => [name, asText(value)]);
  for (const [name, value] of changes) value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  history.replaceState({}, "", address); // true at once, even without a connection
  forgetAnswered();
  return String(new URLSearchParams(changes));
}

function forgetAnswered() {
  for (const [name, value] of Object.entries(link.unanswered))
    if (asText(value) === asText(link.told?.settings[name])) delete link.unanswered[name];
}

/** @param {Component} component */
export default function ({ data, parentElement }) {
  if (!parentElement.knn || data.ground !== link.told?.ground) link.unanswered = {};
  parentElement.knn = link;
  link.told = data;
  forgetAnswered();
  link.listener?.();
}
