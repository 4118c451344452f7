// The playground's answer in words, and its tally. `labels` are HTML from views/markup.py.

const number = (value) =>
  value.toLocaleString("en", Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

// A whole percentage that claims neither 0 nor 100 falsely.
function percent(share) {
  if (share > 0 && share < 0.005) return "&lt;1%";
  return share >= 0.995 && share < 1 ? "&gt;99%" : `${Math.round(100 * share)}%`;
}

export const verdict = (given, labels) => `Prediction: ${labels.length ? labels[given] : number(given)}`;

// Each class keeps its line, so that nothing jumps. Of many classes, those with most votes have one.
/**
 * @param {Answer} answer
 * @param {number} k
 * @param {number[]} classOf
 * @param {{labels: string[], colours: string[], tallyLines: number, rules: Rules}} data
 */
export function tally(answer, k, classOf, { labels, colours, tallyLines, rules }) {
  const votes = labels.map(() => 0);
  for (let rank = 0; rank < k; rank++) votes[classOf[answer.rows[rank]]] = answer.totals[rank];
  const [total, most] = [votes.reduce((sum, count) => sum + count), Math.max(...votes)];
  const line = (name, count, colour) =>
    `<tr><td>${name}</td><td class="long"><span class="bar"><i style="width:${Math.min(100, (100 * count) / most)}%;background:${colour}"></i></span></td>
    <td>${rules.weights === "uniform" ? count : percent(count / total)}</td></tr>`;
  const ofClass = (label) => line(labels[label], votes[label], colours[label]);
  const order = [...labels.keys()];
  if (order.length <= tallyLines) return order.map(ofClass).join("");
  const others = order.sort((a, b) => votes[b] - votes[a]).splice(tallyLines - 1);
  return order.map(ofClass).join("") + line("others", others.reduce((sum, label) => sum + votes[label], 0), "#888");
}
