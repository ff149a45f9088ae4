// Playing by keyboard, wherever the focus is, unless the key already means something there.

import { board } from "./board/board.js";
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
  if (board.press(key)) return true;
  if (shortcut === "B") speak($("board").getAttribute("aria-label"));
  else if (key === "Enter") $("roll").click();
  else if (control instanceof HTMLElement && control.offsetParent) control.click();
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || meansSomethingAt(event.target, event.key)) return;
  if (press(event)) event.preventDefault();
});
