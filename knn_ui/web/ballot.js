// A vote in words and as bars, on every page. It counts nothing: views/ballot.py says what it is given.

/** @param {number} value */
const number = (value) =>
  value.toLocaleString("en", Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

// A whole percentage that claims neither 0 nor 100 falsely.
function percent(share) {
  if (share > 0 && share < 0.005) return "&lt;1%";
  return share >= 0.995 && share < 1 ? "&gt;99%" : `${Math.round(100 * share)}%`;
}

// Fills whichever of its parts the box has.
/** @type {(box: HTMLElement, ballot: Ballot, k: number) => void} */
export function showBallot(box, ballot, k) {
  const at = Math.min(k, ballot.answers.length) - 1;
  for (const [name, content] of Object.entries({ verdict, tally, note })) {
    const part = box.querySelector(`[data-part=${name}]`);
    const html = part && content(ballot, at);
    if (part && part.knn !== html) part.innerHTML = part.knn = html;
  }
}

const TIE = "a tie, so the smallest label wins";

/** @type {(ballot: Ballot, at: number) => string} */
function verdict({ classes, answers, tied, truth, isSteady }, at) {
  const [given, remarks] = [answers[at], []];
  if (truth !== null && classes) remarks.push(given === truth ? '<b class="right">✓ right</b>' : '<b class="wrong">✗ wrong</b>');
  if (truth !== null && !classes) remarks.push(`off by ${number(Math.abs(given - truth))}`);
  if (tied?.[at] && !isSteady) remarks.push(TIE);
  return `Prediction: ${classes ? classes[given].label : `<b>${number(given)}</b>`} <small>${remarks.join(" · ")}</small>`;
}

/** @type {(ballot: Ballot, at: number) => string} */
function note({ tied, isSteady, isWeighted, distances }, at) {
  if (tied?.[at] && isSteady) return `It is ${TIE}.`;
  return isWeighted && distances[0] === 0 ? "A neighbour at distance zero outweighs all others." : "";
}

// The classes with most votes have a line each. In a steady ballot of few, each keeps its place.
/** @type {(ballot: Ballot, at: number) => string} */
function tally({ classes, voters, totals, lines, isSteady, isWeighted }, at) {
  if (!classes) return "";
  const votes = Object.fromEntries(Object.keys(classes).map((label) => [label, 0]));
  for (let rank = 0; rank <= at; rank++) votes[voters[rank]] = totals[rank];
  const sum = (labels) => labels.reduce((total, label) => total + votes[label], 0);
  let shown = Object.keys(votes);
  const [total, most] = [sum(shown), Math.max(...Object.values(votes))];
  const line = ({ label, colour }, count) =>
    `<tr><td>${label}</td><td class="long"><span class="bar"><i style="width:${Math.min(100, (100 * count) / most)}%;background:${colour}"></i></span></td>` +
    `<td>${isWeighted ? percent(count / total) : count}</td></tr>`;
  let others = 0;
  if (!isSteady || shown.length > lines + 1) {
    shown = shown.filter((label) => isSteady || votes[label]).sort((a, b) => votes[b] - votes[a]);
    others = sum(shown.splice(lines));
  }
  const rest = others ? line({ label: "others", colour: "#888" }, others) : "";
  return shown.map((label) => line(classes[label], votes[label])).join("") + rest;
}
