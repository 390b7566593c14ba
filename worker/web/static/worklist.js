// Refreshes the list. While the reader is on it, rows change in place and none of them moves.

const SECONDS_BETWEEN_REFRESHES = 15;

const shownList = document.getElementById("live");
const newOrderButton = document.getElementById("changed");
const offlineAlert = document.getElementById("offline");
// The list that was fetched last, until it is shown.
let pendingList = null;

function rowsByCaseId(list) {
  const rows = [...list.querySelectorAll("[data-case]")];
  return new Map(rows.map((row) => [row.dataset.case, row]));
}

function orderOf(list) {
  return JSON.stringify([...rowsByCaseId(list).keys()]);
}

// Moving the old element across saves downloading its picture again.
function keepThumbnail(oldRow, newRow) {
  const oldImage = oldRow?.querySelector("img");
  const newImage = newRow.querySelector("img");
  if (oldImage && newImage && oldImage.getAttribute("src") === newImage.getAttribute("src")) {
    newImage.replaceWith(oldImage);
  }
}

function showPendingList() {
  if (!pendingList) return;
  const oldRows = rowsByCaseId(shownList);
  for (const [caseId, row] of rowsByCaseId(pendingList)) keepThumbnail(oldRows.get(caseId), row);
  shownList.replaceChildren(...pendingList.childNodes);
  pendingList = null;
  newOrderButton.hidden = true;
}

function updateInPlace() {
  const newRows = rowsByCaseId(pendingList);
  for (const [caseId, row] of rowsByCaseId(shownList)) {
    row.classList.toggle("gone", !newRows.has(caseId));
    const oldCells = row.querySelectorAll(".lines");
    const newCells = newRows.get(caseId)?.querySelectorAll(".lines") ?? [];
    newCells.forEach((cell, index) => oldCells[index].replaceWith(cell.cloneNode(true)));
  }
  newOrderButton.hidden = orderOf(shownList) === orderOf(pendingList);
}

async function refresh() {
  if (document.hidden) return;
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };
  const response = await fetch(location.href, { headers }).catch(() => null);
  if (response?.status === 401) {
    location.reload(); // The session has ended, so this leads to the login page.
    return;
  }
  offlineAlert.hidden = Boolean(response?.ok);
  if (!response?.ok) return;

  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  pendingList = page.getElementById("live");
  if (shownList.matches(":hover, :focus-within")) updateInPlace();
  else showPendingList();
}

newOrderButton.addEventListener("click", showPendingList);
shownList.addEventListener("mouseleave", () => {
  if (!shownList.matches(":focus-within")) showPendingList();
});
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, 1000 * SECONDS_BETWEEN_REFRESHES);
