// Saves a file that the server has just made.

let saved = null;

export default function ({ data: { address, name, turn } }) {
  if (turn === saved) return;
  saved = turn;
  Object.assign(document.createElement("a"), { href: new URL(`.${address}`, document.baseURI), download: name }).click();
}
