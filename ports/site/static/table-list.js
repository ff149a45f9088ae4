// The list of stored tables, each with its size and a button that deletes it.

import { titleOf } from "./catalogue.js";
import { $, button, html } from "./dom.js";
import { megabytes } from "./loading.js";
import { onTableChange, setTable, tables } from "./tables.js";

const NAME_BYTES = [24, 256]; // Where the header of a .urt file has the variant's name.

async function row([path, blob]) {
  const header = blob.slice(...NAME_BYTES).text();
  const variant = (await header.catch(() => "")).match(/^([\w,=+-]+)\0+$/)?.[1];
  const title = html("span", {}, variant ? titleOf(variant) : "Damaged", html("small", {}, megabytes(blob.size)));
  const remove = button("Delete", () => setTable(path));
  return html("p", { class: "field-row" }, title, remove);
}

async function show() {
  const stored = await tables;
  const [summary, list] = $("tables").children;
  $("tables").hidden = stored.size === 0;
  summary.textContent = `Solved rules (${stored.size})`;
  if ($("tables").open) list.replaceChildren(...(await Promise.all([...stored].map(row))));
}

$("tables").addEventListener("toggle", show);
onTableChange(show);
show();
