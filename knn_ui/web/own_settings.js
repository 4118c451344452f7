// For a scene with a slider of its own, which changes the link without needing a new scene.

/**
 * The numbers that the address gives for these settings. A saved page keeps those that it had.
 * @param {{first: Record<string, number>, now?: Record<string, number>}} data
 */
export function settingsOf(data) {
  const address = new URLSearchParams(location.search);
  /** @type {(name: string) => number} */
  const read = (name) => (Number.isFinite(parseFloat(address.get(name))) ? parseFloat(address.get(name)) : data.first[name]);
  return (data.now ??= Object.fromEntries(Object.keys(data.first).map((name) => [name, read(name)])));
}
