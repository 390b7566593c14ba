// The decision form, and the reader's claim on the case.

import "./viewer.js";

const form = document.getElementById("decision");
const { claim, claimSeconds } = form.dataset;
const csrf = form.elements.csrf.value;
let [lastRenewed, leavingByTheForm] = [0, false];

// A second click takes an answer back, since an untouched pattern must stay unrecorded.
const answers = new Map(new FormData(form));
document.addEventListener("click", ({ target, detail }) => {
  if (target.type !== "radio") return;
  if (answers.get(target.name) === target.value && target.name !== "action" && !target.dataset.key) target.checked = false;
  answers.set(target.name, target.checked && target.value);
  const { reply } = form.elements;
  if (target.name === "action" && ["", reply.dataset.advice].includes(reply.value)) {
    reply.value = target.value === "retake" ? reply.dataset.advice : "";
  }
  // After a click, the arrow keys should scroll the page and not change the answer.
  if (detail) target.blur();
});

form.addEventListener("submit", (event) => {
  if (leavingByTheForm) event.preventDefault();
  leavingByTheForm = true;
});
addEventListener("pageshow", () => (leavingByTheForm = false));

// Only activity renews the claim, so a page that is left open lets it lapse.
async function renew() {
  if (leavingByTheForm || Date.now() - lastRenewed < (1000 * claimSeconds) / 10) return;
  lastRenewed = Date.now();
  const answer = await fetch(claim, { method: "POST", headers: { "X-CSRF-Token": csrf } }).catch(() => null);
  document.getElementById("ended").hidden = answer?.status !== 401;
  if (!answer?.ok) return;
  const { taken_by } = await answer.json();
  document.querySelector("#taken b").textContent = taken_by;
  document.getElementById("taken").hidden = !taken_by;
}

if (claim) {
  renew();
  for (const kind of ["pointermove", "keydown", "scroll"]) document.addEventListener(kind, renew);
  // Leaving by a link frees the case at once.
  document.addEventListener("click", (event) => {
    const leaving = event.target.closest("header.bar a, header.bar button") && !event.ctrlKey && !event.metaKey;
    if (leaving) navigator.sendBeacon(claim, new URLSearchParams({ csrf, release: "yes" }));
  });
}
