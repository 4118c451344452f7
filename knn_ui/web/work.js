// The slider that trades work for recall (see views/lessons/work_and_recall.py). The scene's live
// parts follow its stops, as those of other scenes follow k.

import { settingsOf } from "./own_settings.js";
import { slider } from "./slider.js";

const EVEN = 1e6; // an offset at which the slider's scale is even; the stops grow by themselves

/** @type {SceneScript} */
export default function (stage, data, send) {
  const { stops, words } = data;
  const now = settingsOf(data);
  const options = { name: "Work", words: (stop) => words[stop - 1], offset: EVEN };
  const own = slider(stage.querySelector("[data-part=slider]"), (stop) => send("link", `work=${stops[stop - 1]}`), options);
  own.move(stops.findLastIndex((count) => count <= now.work) + 1, stops.length);
  return (stop) => (now.work = stops[stop - 1]);
}
