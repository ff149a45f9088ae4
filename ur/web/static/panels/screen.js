// A screen that takes the place of the board: Games or Habits.

import { display } from "../display.js";
import { $, actionRow, html } from "../dom.js";

/** Shows the title and the `actions` at once. Returns a function that sets what lies below them. */
export function openScreen(mode, title, actions) {
  const heading = html("h2", { tabindex: -1 }, title);
  const body = html("div", { id: mode });
  display.blank();
  document.body.dataset.mode = mode;
  $("screen").replaceChildren(html("div", { class: "head" }, heading, actionRow(actions)), body);
  display.scrollIntoView();
  heading.focus();
  return (...parts) => body.replaceChildren(...parts.filter(Boolean));
}
