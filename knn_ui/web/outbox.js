// Every message to the server goes through here; runtime/inbox.py is the other end. A message stays
// until the server says that it has heard it, so none is lost to a quick second click or a cut line.

/** @type {[number: number, name: string, value: any][]} */
let waiting = [];
let count = 0;
/** @type {(messages: unknown[]) => void} */
let deliver = () => {};

/** @type {Send} */
export function send(name, value) {
  waiting.push([++count, name, value]);
  deliver(waiting);
}

// For a new session, which must hear these before all else.
/** @param {[name: string, value: any][]} first */
export function sendFirst(first) {
  const all = [...first, ...waiting.map(([, name, value]) => [name, value])];
  waiting = all.map(([name, value]) => [++count, name, value]);
  deliver(waiting);
}

export const sendAgain = () => deliver(waiting);

// The values of such messages, if they were sent after the one with that number.
export const unheard = (name, heard = 0) =>
  waiting.filter(([number, its]) => number > heard && its === name).map(([, , value]) => value);

/** @type {(heard: number, by: typeof deliver) => void} */
export function connect(heard, by) {
  waiting = waiting.filter(([number]) => number > heard);
  deliver = by;
}
