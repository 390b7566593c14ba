// The decision form, and the reader's claim on the case.

import "./viewer.js";

const RENEWALS_PER_CLAIM = 10;

const form = document.getElementById("decision");
const { claim: claimUrl, claimSeconds } = form.dataset;
const csrf = form.elements.csrf.value;
const answers = new Map(new FormData(form));
let lastRenewedAt = 0;
let isSubmitting = false;

// A second click takes a pattern's answer back, because an untouched pattern is not recorded.
function toggleAnswer(radio) {
  const isPattern = !["diagnosis", "action"].includes(radio.name);
  if (isPattern && answers.get(radio.name) === radio.value) radio.checked = false;
  answers.set(radio.name, radio.checked ? radio.value : null);
}

// Choosing a retake fills the reply with the model's advice, unless the reader has written one.
function suggestReply(action) {
  const { reply } = form.elements;
  const { advice } = reply.dataset;
  const isUntouched = reply.value === "" || reply.value === advice;
  if (isUntouched) reply.value = action === "retake" ? advice : "";
}

document.addEventListener("click", (event) => {
  const radio = event.target;
  if (radio.type !== "radio") return;
  toggleAnswer(radio);
  if (radio.name === "action") suggestReply(radio.value);
  // After a click with the mouse, the arrow keys should scroll the page and not change the answer.
  const usedMouse = event.detail > 0;
  if (usedMouse) radio.blur();
});

// The form is sent only once, however many times its button is pressed.
form.addEventListener("submit", (event) => {
  if (isSubmitting) event.preventDefault();
  isSubmitting = true;
});
addEventListener("pageshow", () => {
  isSubmitting = false;
});

// Only activity renews the claim, so a page that is left open lets it lapse.
async function renewClaim() {
  const secondsSinceRenewal = (Date.now() - lastRenewedAt) / 1000;
  if (isSubmitting || secondsSinceRenewal < claimSeconds / RENEWALS_PER_CLAIM) return;
  lastRenewedAt = Date.now();

  const request = { method: "POST", headers: { "X-CSRF-Token": csrf } };
  const response = await fetch(claimUrl, request).catch(() => null);
  document.getElementById("ended").hidden = response?.status !== 401;
  if (!response?.ok) return;
  const { taken_by: colleague } = await response.json();
  document.querySelector("#taken b").textContent = colleague;
  document.getElementById("taken").hidden = !colleague;
}

// Leaving through the bar at the top frees the case at once.
function releaseClaimOnLeaving(event) {
  const opensNewTab = event.ctrlKey || event.metaKey;
  if (event.target.closest("header.bar a, header.bar button") && !opensNewTab) {
    navigator.sendBeacon(claimUrl, new URLSearchParams({ csrf, release: "yes" }));
  }
}

// A closed case has no claim.
if (claimUrl) {
  renewClaim();
  for (const activity of ["pointermove", "keydown", "scroll"]) {
    document.addEventListener(activity, renewClaim);
  }
  document.addEventListener("click", releaseClaimOnLeaving);
}
