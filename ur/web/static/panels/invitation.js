// The card with the link that a host sends to a friend.

import { catalogue } from "../catalogue.js";
import { button, html } from "../dom.js";

const onLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

async function copy(field, control) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    control.textContent = "Copied";
  } catch {
    // Over plain HTTP there is no `navigator.clipboard`.
    control.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";
  }
}

export function invitation(room) {
  const base = (onLoopback && catalogue.addresses[0]) || `${location.origin}/`;
  const link = html("input", { id: "link", readonly: "", value: `${base}#room=${room}`, "aria-label": "The link" });
  link.addEventListener("focus", () => link.select());
  const unreachable = onLoopback && !catalogue.addresses.length;
  return {
    title: "Invite a friend",
    body: [
      "Send this link. The first to open it takes the other seat.",
      link,
      unreachable &&
        html(
          "p",
          { class: "quiet" },
          "So far only this computer can open it. For others on your network, restart with ",
          html("code", {}, "ur serve --host 0.0.0.0"),
          " and reload.",
        ),
    ],
    actions: [button("Copy the link", ({ target }) => copy(link, target), { class: "primary" })],
  };
}
