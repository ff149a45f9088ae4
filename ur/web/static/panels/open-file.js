// Opening a saved game, a shared one or a backup, and the dialog that asks for rules or says how it went.

import { isBackup, restore } from "../backup.js";
import { catalogue, titleOf } from "../catalogue.js";
import { ask, Refusal, request } from "../connection.js";
import { display } from "../display.js";
import { $, button } from "../dom.js";
import { keepFile } from "../keeping.js";
import { go, here, last } from "../navigation.js";
import { counted } from "./figures.js";
import { sentence } from "./notices.js";

const dialog = $("opening");

export const chooseFile = () => $("file").click();

function review(name, { file }, reading) {
  go({ mode: "review", id: keepFile(name, file, reading), back: here.mode === "games" ? "games" : last.mode });
}

/** The game in a link is kept as a file is. Its review takes the link's place in the history. */
export async function openShared({ packed = "" }) {
  display.showOnly({ title: "Opening the game…" });
  const { file, reading } = await ask("unpack", { packed });
  go({ mode: "review", id: keepFile("Shared link", file, reading), back: "games" }, { replace: true });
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
  if (await isBackup(file)) return tell(`Cannot open ${file.name}`, "It is a backup: use Restore, under Games");
  const most = catalogue.limits.file_bytes;
  if (file.size > most) return tell(`Cannot open ${file.name}`, `It is too large: the most is ${most / 1000} kB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  $("opening-rules").value = "";
  await read(file.name, { file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
}

async function openBackup(file) {
  try {
    const added = await restore(file);
    go({ mode: "games" });
    tell("Restored", `${counted(added, "game")} added. Streaks, puzzle results and settings are merged with yours`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(`Cannot restore ${file.name}`, `${sentence(error.message)} Nothing was changed`);
  }
}

for (const [id, opener] of Object.entries({ file: open, backup: openBackup })) {
  $(id).addEventListener("change", ({ target }) => {
    if (target.files.length) opener(target.files[0]);
    target.value = "";
  });
}

dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());
