// The dialog that chooses the opponent, the rules and the strength.

import { catalogue, loaded, requestRules } from "../catalogue.js";
import { $, html } from "../dom.js";
import { startCasual } from "../modes/casual.js";
import { hostOnline } from "../modes/joining.js";
import { go } from "../navigation.js";
import { change, settings } from "../settings.js";
import { hasServer } from "../transport.js";
import { mayStart } from "../unfinished.js";
import { fillHouseRules, houseRules } from "./house-rules.js";

const OPPONENTS = [
  { name: "computer", title: "Computer", note: "Easy to perfect" },
  { name: "two", title: "Two players", note: "At one screen" },
  { name: "online", title: "Online friend", note: hasServer ? "Send a link" : "See how" },
  { name: "streak", title: "Streak", note: "Climb the ladder" },
];

const HOUSE = { name: "house", title: "House rules", note: "Your own dice, rosettes and more" };

const NOTES = {
  streak: "Each win brings a stronger rival, and one loss ends the run. A run that you have begun goes on.",
  online: "Both devices make every roll, so neither player nor the server can pick the dice.",
};

const dialog = $("new");
const form = dialog.firstElementChild;

/** Resolves when the form has the last house rules. Each opening of the dialog has its own. */
let filled = null;

const choice = (setting, value, ...label) =>
  html("label", {}, html("input", { type: "radio", name: setting, value }), label);

function offer(setting, choices) {
  const label = ({ name, title, note }) => choice(setting, name, html("b", {}, title), html("small", {}, note));
  form.querySelector(`#new-${setting} .choices`).append(...choices.map(label));
}

const preset = (variant) => catalogue.presets.find(({ name }) => name === variant);

const chosenLevel = () => (form.opponent.value === "computer" ? form.level.value : null);

/** Why the chosen game cannot be played here, in text and links, or null if it can. */
function obstacle(rules) {
  if (form.opponent.value === "online" && !hasServer) {
    const manual = html("a", { href: "manual/online.html", target: "_blank" }, "The manual shows how.");
    return [
      "This site runs wholly in your browser, so to play online, one of you hosts the game on a computer. ",
      manual,
    ];
  }
  if (chosenLevel() !== "perfect" || !rules || rules.has_net || rules.solvable) return null;
  return ["These rules are too large for the board to solve. Expert is the strongest that you can play."];
}

function noteOn(rules) {
  if (!rules || rules.has_net || !/^(expert|level:)/.test(chosenLevel())) return NOTES[form.opponent.value] ?? "";
  return rules.solvable
    ? "The computer first works out perfect play under these rules, if that is quick."
    : "These rules are too large for the board to solve, so Expert may be no stronger than Hard.";
}

/** Shows the parts that the choices call for, and returns the chosen rules, or null if they are refused. */
async function adapt() {
  const opponent = form.opponent.value;
  $("new-level").hidden = opponent !== "computer";
  $("new-name").hidden = opponent !== "online" || !hasServer;
  form.querySelector(".primary").disabled = opponent === "online" && !hasServer;
  $("house").hidden = form.variant.value !== HOUSE.name;
  dialog.classList.toggle("crowded", !$("house").hidden);
  if (!$("house").hidden && !$("offline").hidden) $("new-note").textContent = "House rules need the server. Waiting…";
  const house = $("house").hidden ? null : await filled.then(houseRules);
  const rules = preset(form.variant.value) ?? house;
  $("new-note").replaceChildren(...(obstacle(rules) ?? [noteOn(rules)]));
  return rules;
}

loaded.then(() => {
  offer("opponent", OPPONENTS);
  offer("variant", [...catalogue.presets, HOUSE]);
  const named = catalogue.levels.filter(({ note }) => note);
  offer("level", named);
  for (const { name, number } of catalogue.levels.filter(({ number }) => number)) {
    $("new-numbered").append(choice("level", name, html("span", { class: "unseen" }, "Level "), `${number}`));
  }
  form.player.maxLength = catalogue.limits.name_length;
});

form.addEventListener("input", adapt);

$("open-new").addEventListener("click", () => {
  for (const setting of ["opponent", "level"]) form[setting].value = settings[setting];
  form.variant.value = preset(settings.variant)?.name ?? HOUSE.name;
  form.player.value = settings.name;
  const house = preset(settings.variant) ? (settings.house ?? settings.variant) : settings.variant;
  $("house").disabled = true;
  filled = requestRules(house).then((rules) => {
    fillHouseRules(rules);
    $("house").disabled = false;
  });
  adapt();
  dialog.showModal();
});

dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const opening = filled;
  const rules = await adapt();
  if (!dialog.open || opening !== filled || !rules || obstacle(rules)) return;
  const [opponent, variant] = [form.opponent.value, rules.name];
  const house = $("house").hidden ? settings.house : variant;
  change({ opponent, variant, house, level: form.level.value, name: form.player.value.trim() });
  dialog.close();
  const mode = opponent === "online" || opponent === "streak" ? opponent : "casual";
  if (!(await mayStart(mode))) return;
  if (mode === "online") hostOnline(variant);
  else if (mode === "streak") go({ mode, variant, onward: true });
  else startCasual({ variant, level: chosenLevel() });
});
