// Says why the game cannot start. It is written into index.html, so that it runs even if no other file arrives.

addEventListener("failure", (/** @type {CustomEvent} */ { detail }) => {
  const card = document.getElementById("loading");
  card.querySelector("h2").textContent = "Cannot start";
  card.querySelector("p").textContent = detail;
  card.querySelector("progress").hidden = true;
  Object.assign(card.querySelector("button"), { hidden: false, onclick: () => location.reload() });
  card.classList.add("failed");
});

addEventListener(
  "error",
  ({ target }) => {
    if (!(target instanceof Element && target.matches("script, [rel=stylesheet]"))) return;
    const detail = "Part of the page could not be downloaded. Check your connection, and try again.";
    addEventListener("load", () => dispatchEvent(new CustomEvent("failure", { detail })));
  },
  true,
);
