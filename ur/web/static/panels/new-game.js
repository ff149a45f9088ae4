// The dialog that chooses the opponent, the rules and the strength.

import { catalogue, loaded } from "../catalogue.js";
import { $, html } from "../dom.js";
import { startCasual } from "../modes/casual.js";
import { hostOnline } from "../modes/joining.js";
import { go } from "../navigation.js";
import { change, settings } from "../settings.js";
import { mayStart } from "../unfinished.js";

const OPPONENTS = [
  { name: "computer", title: "Computer", note: "Five strengths" },
  { name: "two", title: "Two players", note: "At one screen" },
  { name: "online", title: "Online friend", note: "Send a link" },
  { name: "streak", title: "Streak", note: "Climb the ladder" },
];

const NOTES = {
  streak: "Each win brings a stronger rival, and one loss ends the run. A run that you have begun goes on.",
  online: "Both devices make every roll, so neither player nor the server can pick the dice.",
};

const dialog = $("new");
const form = dialog.firstElementChild;

function offer(setting, choices) {
  $(`new-${setting}`).lastElementChild.append(
    ...choices.map(({ name, title, note }) =>
      html(
        "label",
        {},
        html("input", { type: "radio", name: setting, value: name }),
        html("b", {}, title),
        html("small", {}, note),
      ),
    ),
  );
}

function adapt() {
  const opponent = form.opponent.value;
  $("new-level").hidden = opponent !== "computer";
  $("new-name").hidden = opponent !== "online";
  $("new-note").textContent = NOTES[opponent] ?? "";
}

loaded.then(() => {
  offer("opponent", OPPONENTS);
  offer("variant", catalogue.presets);
  offer("level", catalogue.levels);
  form.player.maxLength = catalogue.limits.name_length;
});

form.addEventListener("change", adapt);

$("open-new").addEventListener("click", () => {
  for (const setting of ["opponent", "variant", "level"]) form[setting].value = settings[setting];
  form.player.value = settings.name;
  adapt();
  dialog.showModal();
});

dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());

form.addEventListener("submit", async () => {
  const [opponent, variant, level] = [form.opponent.value, form.variant.value, form.level.value];
  change({ opponent, variant, level, name: form.player.value.trim() });
  dialog.close();
  const mode = opponent === "online" || opponent === "streak" ? opponent : "casual";
  if (!(await mayStart(mode))) return;
  if (mode === "online") hostOnline(variant);
  else if (mode === "streak") go({ mode, variant });
  else startCasual({ variant, level: opponent === "computer" ? level : null });
});
