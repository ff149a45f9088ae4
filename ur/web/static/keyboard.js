// Playing by keyboard, wherever the focus is, unless the key already means something there.

import { board } from "./board/board.js";
import { display } from "./display.js";
import { $ } from "./dom.js";
import { speak } from "./panels/notices.js";

function meansSomethingAt(target, key) {
  if (target.closest("dialog, select, input:not([type=checkbox])")) return true;
  if (key === " " || key === "Enter") return target !== $("roll") && target.matches("button, input, #editor *");
  return false;
}

function press({ key, repeat }) {
  const shortcut = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(shortcut)}"]:not([hidden])`);
  if (repeat && !key.startsWith("Arrow")) return key === " " || key === "Enter";
  if (board.picker.press(key)) return true;
  if (shortcut === "B") speak($("board").getAttribute("aria-label"));
  else if (key === "Enter") $("roll").click();
  else if (control instanceof HTMLElement && control.offsetParent && !control.closest("[inert]")) control.click();
  else return false;
  return true;
}

// A control that was only clicked, or that opened a dialog, gives the keyboard back, or Space would work it again.
let pointing = false;
// A menu that is closed unchanged sends no event, so it gives the keyboard back at the next key that plays.
let clickedMenu = null;

function giveBack(controls) {
  if (pointing && document.activeElement?.matches(controls)) display.takeFocus();
}

addEventListener("pointerdown", ({ target }) => {
  pointing = true;
  clickedMenu = target instanceof Element && target.closest("label")?.querySelector("select[data-setting]");
});
addEventListener("click", () => giveBack("button"), { capture: true }); // Before a dialog notes where the focus was.
addEventListener("change", () => giveBack("[data-setting]"));
addEventListener("close", () => display.takeFocus(), { capture: true });

addEventListener("keydown", (event) => {
  pointing = false;
  if (event.key === "Tab") clickedMenu = null;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === clickedMenu && event.key.length === 1) display.takeFocus();
  else if (meansSomethingAt(event.target, event.key)) return;
  if (press(event)) event.preventDefault();
});
