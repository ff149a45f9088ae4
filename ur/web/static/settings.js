// The player's settings, and the controls that change them.

import { load, save, watch } from "./storage.js";

/** A newcomer's `route` is on until they bring a piece home. */
export const UNTIL_HOME = "until-home";

const DEFAULTS = {
  route: UNTIL_HOME,
  sound: true,
  forced: false,
  chance: false,
  risks: false,
  helps: true,
  pace: "normal",
  name: "",
  opponent: "computer",
  variant: "finkel",
  house: null,
  level: "normal",
  depth: "5",
  ownMistakes: false,
};

const PACES = { relaxed: 1.5, normal: 1, quick: 0.5, instant: 0 };

export const settings = { ...DEFAULTS, ...load("settings") };

const changes = new EventTarget();

/** Takes up what is stored, which another tab may have changed. */
function refresh() {
  Object.assign(settings, load("settings"));
  fillControls();
  changes.dispatchEvent(new Event("change"));
}

export function change(values) {
  save("settings", { ...settings, ...load("settings"), ...values });
  refresh();
}

/** Takes up settings from a backup, apart from those that the player has already changed here. */
export const mergeSettings = (others) =>
  change(Object.fromEntries(Object.entries(others ?? {}).filter(([name]) => settings[name] === DEFAULTS[name])));

watch("settings", refresh);

export const onChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

/** The milliseconds that something takes at the chosen pace. */
export const paced = (milliseconds) => milliseconds * (PACES[settings.pace] ?? 1);

/** @type {NodeListOf<HTMLElement>} */
const controls = document.querySelectorAll("[data-setting]");
const property = (control) => (control.type === "checkbox" ? "checked" : "value");

function fillControls() {
  for (const control of controls) control[property(control)] = settings[control.dataset.setting];
}

for (const control of controls) {
  control.addEventListener("change", () => change({ [control.dataset.setting]: control[property(control)] }));
}
fillControls();
