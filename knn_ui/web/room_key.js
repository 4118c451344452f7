// Keeps the key of a room in this browser, so that its other tabs control the room too.

/** @param {Component<{name: string, key: string, seconds: number}>} component */
export default function ({ data: { name, key, seconds } }) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${name}=${key}; max-age=${seconds}; samesite=lax${secure}`;
}
