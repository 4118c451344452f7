// The lecturer's page. It keeps the room's key in a cookie, so that this browser's other tabs control
// the room too. And it has the page run again, once, as soon as the room has changed.

import { send } from "./outbox.js";

const LOOK_MS = 150;
const COOKIE_SECONDS = 24 * 60 * 60;

/** @param {Component<{cookie: string, code: string, version: number}>} component */
export default async function ({ data, parentElement }) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${data.cookie}; max-age=${COOKIE_SECONDS}; samesite=lax${secure}`;
  parentElement.knn = data;
  const isLatest = () => parentElement.isConnected && parentElement.knn === data;
  while (isLatest()) {
    await new Promise((done) => setTimeout(done, LOOK_MS));
    const version = await versionOf(data.code).catch(() => data.version);
    if (version !== data.version && isLatest()) return void send("room changed", null);
  }
}

const versionOf = async (code) => (await fetch(`join/version?room=${code}`, { cache: "no-store" })).json();
