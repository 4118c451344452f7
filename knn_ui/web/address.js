// The browser's address: the server's link, with the changes that it has yet to hear of.

import { send, unheard } from "./outbox.js";

const known = { page: "", link: "", time: 0, pages: [] };

// After Back, an answer may still come for the page that was left. It must not change this entry.
export function isOnItsPage() {
  const last = location.pathname.replace(/\/$/, "").split("/").at(-1);
  return known.page === (known.pages.includes(last) ? last : "home");
}

export function write() {
  if (!isOnItsPage()) return;
  let settings = new URLSearchParams(known.link);
  for (const { query, whole } of unheard("link")) {
    if (whole) settings = new URLSearchParams();
    for (const [name, value] of new URLSearchParams(query)) value ? settings.set(name, value) : settings.delete(name);
  }
  for (const [name, value] of new URLSearchParams(location.search)) if (name.startsWith("embed")) settings.append(name, value);
  if (location.search !== `?${settings}`) history.replaceState({}, "", `?${settings}`);
}

// For settings written as `cell=12&row=`. The address is true at once, even without a connection.
/** @param {string} query */
export function change(query) {
  send("link", { query });
  write();
}

export const wholeAddress = () => ({ query: location.search, whole: true });

/** @param {{data: {page: string, link: string, time: number, pages?: string[]}}} component */
export default function ({ data: { page, link, time, pages = known.pages } }) {
  known.pages = pages;
  if (time >= known.time) Object.assign(known, { page, link, time }); // scripts may load in any order
  write();
}
