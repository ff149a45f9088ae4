// Messages to the player: screen-reader announcements, toasts, cards over the board and confirmations.

import { wait } from "../activity.js";
import { $, actionRow, button, html } from "../dom.js";
import { paced } from "../settings.js";

const SPOKEN_KEPT = 20;
const TOAST_MS = 7000;
const FLASH_MS = 1100;

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

/** For a screen reader. */
export function speak(text) {
  $("spoken").append(html("p", {}, text));
  if ($("spoken").children.length > SPOKEN_KEPT) $("spoken").firstChild.remove();
}

export function flash(text) {
  if (!paced(FLASH_MS)) return;
  $("flash").textContent = text;
  $("flash").animate({ opacity: [0, 1, 1, 0], offset: [0, 0.12, 0.7, 1] }, paced(FLASH_MS));
}

let toastTimer;

export function toast(text) {
  Object.assign($("toast"), { textContent: sentence(text), hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_MS);
}

export function hideToast() {
  $("toast").hidden = true;
}

addEventListener("pointerdown", hideToast);

/**
 * `body` holds paragraphs of text and other elements. With `close`, a button and Escape call that.
 * The card takes the focus, so a stray key presses nothing.
 */
export function showCard({ title, body = [], actions = [], celebrate = false, close = null }) {
  const parts = body.filter(Boolean).map((part) => (typeof part === "string" ? html("p", {}, part) : part));
  $("card").replaceChildren(
    ...(celebrate ? [html("img", { src: new URL("../icon.svg", import.meta.url), alt: "" })] : []),
    html("h2", { id: "card-title" }, title),
    ...parts,
    ...(actions.length ? [actionRow(actions)] : []),
    ...(close ? [button("×", close, { class: "close", "aria-label": "Close", "aria-keyshortcuts": "Escape" })] : []),
  );
  $("card").hidden = false;
  $("card").focus({ preventScroll: true });
  speak([sentence(title), ...body.filter((part) => part && typeof part === "string")].join(" "));
}

export function hideCard() {
  $("card").hidden = true;
  $("card").replaceChildren();
}

/** Whether the player really means to give up a game. `yes` and `no` label the buttons. */
export function confirmGivingUp(question, { yes = "Give up", no = "Keep playing" } = {}) {
  const dialog = $("confirm");
  $("confirm-text").textContent = question;
  [$("confirm-yes").textContent, $("confirm-no").textContent] = [yes, no];
  dialog.returnValue = "";
  dialog.showModal();
  return wait(new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes"))));
}
