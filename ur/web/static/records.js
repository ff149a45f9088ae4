// Saving and opening records. A `game` here is what the server needs to write one.

import { catalogue } from "./catalogue.js";
import { Refusal, request } from "./connection.js";
import { $, button, download } from "./dom.js";
import { go } from "./navigation.js";

const essentials = (game) => ({ ...game, plies: game.plies.map(({ roll, move, note }) => ({ roll, move, note })) });

export async function downloadRecord(source) {
  const { name, text } = await request("record", source);
  download(name, text);
}

/** The buttons that follow a game. `back` is the mode to which the review returns. */
export const recordButtons = (game, back, near = "light") => [
  button("Review", () => go({ mode: "review", source: { game: essentials(game) }, back, near })),
  button("Download", () => downloadRecord({ game: essentials(game) })),
];

let presumedRules = null;

/** A file that does not name its rules is read under `variant`, if its moves allow. */
export function chooseFile(variant) {
  presumedRules = variant;
  $("file").click();
}

/** The file goes as bytes, since the server knows the encodings in which records come. */
async function open(file) {
  const most = catalogue.limits.file_bytes;
  if (file.size > most)
    throw new Refusal(`Cannot open ${file.name}: it is too large, since a record may have at most ${most / 1000} kB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const source = { file: base64, variant: presumedRules };
  try {
    await request("record", source);
  } catch (error) {
    throw new Refusal(`Cannot open ${file.name}: ${error.message}`);
  }
  go({ mode: "review", source, back: "casual" });
}

$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = "";
});
