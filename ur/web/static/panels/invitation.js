// The links to an online room: the invitation, as its host and its guest see it, and a player's private link.

import { catalogue } from "../catalogue.js";
import { display } from "../display.js";
import { button, html, primary, quiet } from "../dom.js";
import { diceInWords } from "../online/rolls.js";
import { keyOf } from "../online/seats.js";
import { change, settings } from "../settings.js";
import { copy, copyRow, linkField, linkTo, onLoopback } from "./links.js";

/** The host's card. */
export function invitation(client) {
  const link = linkField("link", "The link", linkTo({ mode: "online", room: client.room }));
  const unreachable = onLoopback && !catalogue.addresses.length;
  return {
    title: "Invite a friend",
    body: [
      "Send this link. The first to accept takes the other seat.",
      link,
      unreachable &&
        quiet(
          "So far only this computer can open it. For others on your network, restart with ",
          html("code", {}, "ur serve --host 0.0.0.0"),
          " and reload.",
        ),
    ],
    actions: [
      primary("Copy the link", ({ target }) => copy(link, target)),
      button("Withdraw", () => client.withdrawInvitation()),
    ],
  };
}

/** `renamed` gets each new name, which later games also use. `entered` is called when the player presses Enter. */
export function nameField(value, { renamed = (_name) => {}, entered = () => display.takeFocus() }) {
  const rename = ({ target }) => {
    change({ name: target.value.trim() });
    renamed(settings.name);
  };
  const submit = (event) => {
    event.preventDefault();
    entered();
  };
  const field = html("input", { value, maxlength: catalogue.limits.name_length, change: rename });
  return html("form", { submit }, html("label", {}, "Your name", field));
}

/** The guest's card. */
export const invited = (host, rules, accept) => ({
  title: host === "Host" ? "You are invited" : `${host} invites you`, // The server's name for one who gave none.
  body: [
    `The rules are ${rules.title}. ${diceInWords(rules.dice)}`,
    nameField(settings.name, { entered: accept }),
    quiet("If this is your own invitation, leave the seat for your friend. Your private link leads back to yours."),
  ],
  actions: [primary("Join the game", accept)],
});

const privateField = (id, { room, verified }) =>
  linkField(id, "Your private link", `${linkTo({ mode: "online", room })}&seat=${keyOf(room, verified)}`);

/** For the Online panel. */
export function privateLink(client) {
  return [
    copyRow(privateField("private-link", client), "Copy private link"),
    quiet("This private link leads back to your seat from any browser. Keep it, and do not send it to your friend."),
  ];
}

/** Shows the private link with the board, since a phone has the panel out of sight, until it is copied or dismissed. */
export function offerPrivateLink(client) {
  const link = privateField("offered-link", client);
  const keep = ({ target }) => {
    client.verifier.markLinkKept();
    copy(link, target);
  };
  const dismiss = () => {
    client.verifier.markLinkKept();
    display.notes([]);
  };
  const buttons = [button("Copy", keep), button("×", dismiss, { "aria-label": "Hide the private link" })];
  const words = quiet("Keep this private link to yourself. It leads back to your seat from any browser.");
  display.notes([html("div", { id: "link-offer" }, words, link, buttons)]);
}
