// Saves a file that the server has just made.

let saved = null;

/** @param {Component<{address: string, name: string, turn: number}>} component */
export default function ({ data: { address, name, turn } }) {
  if (turn === saved) return;
  saved = turn;
  Object.assign(document.createElement("a"), { href: new URL(`.${address}`, document.baseURI), download: name }).click();
}
