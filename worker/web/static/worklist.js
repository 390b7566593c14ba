// Keeps the list fresh. While the reader is on it, rows change in place and none of them moves.

const SECONDS_BETWEEN_REFRESHES = 15;
const live = document.getElementById("live");
const changed = document.getElementById("changed");
const offline = document.getElementById("offline");
let waiting = null;

const rowsIn = (root) => new Map([...root.querySelectorAll("[data-case]")].map((r) => [r.dataset.case, r]));
const order = (root) => JSON.stringify([...rowsIn(root).keys()]);

function keepThumbnail(old, fresh) {
  const [had, has] = [old?.querySelector("img"), fresh.querySelector("img")];
  if (had && has && had.getAttribute("src") === has.getAttribute("src")) has.replaceWith(had);
}

function showWaiting() {
  if (!waiting) return;
  const old = rowsIn(live);
  for (const [id, row] of rowsIn(waiting)) keepThumbnail(old.get(id), row);
  live.replaceChildren(...waiting.childNodes);
  waiting = null;
  changed.hidden = true;
}

function updateInPlace() {
  const fresh = rowsIn(waiting);
  for (const [id, row] of rowsIn(live)) {
    row.classList.toggle("gone", !fresh.has(id));
    const cells = fresh.get(id)?.querySelectorAll(".lines") ?? [];
    cells.forEach((cell, n) => row.querySelectorAll(".lines")[n].replaceWith(cell.cloneNode(true)));
  }
  changed.hidden = order(live) === order(waiting);
}

async function refresh() {
  if (document.hidden) return;
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };
  const answer = await fetch(location.href, { headers }).catch(() => null);
  if (answer?.status === 401) return location.reload();
  offline.hidden = Boolean(answer?.ok);
  if (!answer?.ok) return;
  waiting = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
  if (live.matches(":hover, :focus-within")) updateInPlace();
  else showWaiting();
}

changed.addEventListener("click", showWaiting);
live.addEventListener("mouseleave", () => live.matches(":focus-within") || showWaiting());
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, 1000 * SECONDS_BETWEEN_REFRESHES);
