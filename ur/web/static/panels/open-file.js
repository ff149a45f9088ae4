// Opening a saved game for review, and the dialog that asks for its rules or says what is wrong with it.

import { catalogue, titleOf } from "../catalogue.js";
import { Refusal, request } from "../connection.js";
import { $, button } from "../dom.js";
import { go, last } from "../navigation.js";
import { keep } from "../recent.js";
import { sentence } from "./notices.js";

const dialog = $("opening");

export const chooseFile = () => $("file").click();

function review(fileName, { file }, { start, variant, names, winner }) {
  const id = keep(file + start, { source: { file, rules: start }, variant, names, winner, own: null, fileName });
  go({ mode: "review", id, back: last.mode });
}

/** With `tryRules`, the player may type the rules, or the position from which the game began. */
function tell(title, text, { choices = [], tryRules = null } = {}) {
  $("opening-title").textContent = title;
  $("opening-text").textContent = sentence(text);
  $("opening-choices").replaceChildren(...choices);
  $("opening-rules").parentElement.hidden = $("opening-try").hidden = !tryRules;
  dialog.firstElementChild.onsubmit = (event) => {
    event.preventDefault();
    tryRules?.($("opening-rules").value);
  };
  if (!dialog.open) dialog.showModal();
}

async function read(name, source) {
  const tryRules = (rules) => read(name, { ...source, rules });
  try {
    const { readings, problem } = await request("open", source);
    if (problem) return tell(`Cannot open ${name}`, problem, { tryRules });
    if (readings.length === 1) return review(name, source, readings[0]);
    const choices = readings.map((reading) => button(titleOf(reading.variant), () => review(name, source, reading)));
    tell("Which rules?", `The file ${name} does not say, and its moves fit each of these`, { choices, tryRules });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(`Cannot open ${name}`, error.message);
  }
}

/** The file goes as bytes, since the server knows the encodings in which records come. */
async function open(file) {
  const most = catalogue.limits.file_bytes;
  if (file.size > most) return tell(`Cannot open ${file.name}`, `It is too large: the most is ${most / 1000} kB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  $("opening-rules").value = "";
  await read(file.name, { file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
}

$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = "";
});

dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());
