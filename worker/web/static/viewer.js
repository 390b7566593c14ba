// Zooming and panning each image, and showing the layers over it.

const FIRST_ZOOM = 2.5;
const MAX_ZOOM = 12;
const DRAG_THRESHOLD_PIXELS = 5;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function makeZoomable(frame) {
  const picture = frame.querySelector(".picture");
  const original = picture.querySelector(".original");
  let scale = 1;
  // The offset of the picture's centre from the frame's, in pixels.
  let x = 0;
  let y = 0;
  let draggedPixels = 0;

  function draw() {
    const maxX = (picture.offsetWidth * (scale - 1)) / 2;
    const maxY = (picture.offsetHeight * (scale - 1)) / 2;
    x = clamp(x, -maxX, maxX);
    y = clamp(y, -maxY, maxY);
    picture.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    frame.classList.toggle("zoomed", scale > 1);
  }

  // The point under the pointer stays where it is. Without an event, the centre does.
  function zoomTo(wantedScale, event) {
    const box = frame.getBoundingClientRect();
    const anchorX = event ? event.clientX - box.left - box.width / 2 : 0;
    const anchorY = event ? event.clientY - box.top - box.height / 2 : 0;
    const factor = clamp(wantedScale, 1, MAX_ZOOM) / scale;
    scale *= factor;
    x = anchorX + (x - anchorX) * factor;
    y = anchorY + (y - anchorY) * factor;
    draw();
  }

  function toggleZoom(event) {
    zoomTo(scale > 1 ? 1 : FIRST_ZOOM, event);
  }

  function matchAspectRatio() {
    if (!original.naturalWidth) return;
    picture.style.setProperty("--shape", original.naturalWidth / original.naturalHeight);
  }

  original.addEventListener("load", matchAspectRatio);
  matchAspectRatio();
  frame.addEventListener("pointerdown", (event) => {
    draggedPixels = 0;
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    if (!event.buttons || scale === 1) return;
    draggedPixels += Math.hypot(event.movementX, event.movementY);
    x += event.movementX;
    y += event.movementY;
    draw();
  });
  frame.addEventListener("click", (event) => {
    if (draggedPixels < DRAG_THRESHOLD_PIXELS) toggleZoom(event);
  });
  frame.addEventListener("wheel", (event) => {
    // Until an image is zoomed, the wheel still scrolls the page.
    if (scale === 1 && !event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * Math.exp(-event.deltaY / 400), event);
  });
  document.getElementById("zoom").addEventListener("click", () => toggleZoom());
}

function showLayers() {
  for (const checkbox of document.querySelectorAll("[data-shows]")) {
    for (const layer of document.querySelectorAll(`[data-layer="${checkbox.dataset.shows}"]`)) {
      // A layer is downloaded when it is first shown.
      if (checkbox.checked && layer.dataset.src && !layer.src) layer.src = layer.dataset.src;
      layer.toggleAttribute("hidden", !checkbox.checked);
    }
  }
}

function toggleAllEvidence() {
  const checkboxes = [...document.querySelectorAll("[data-evidence]")];
  const allShown = checkboxes.every((checkbox) => checkbox.checked);
  for (const checkbox of checkboxes) checkbox.checked = !allShown;
  showLayers();
}

const layerControls = document.querySelector(".layers");
document.querySelectorAll(".frame").forEach(makeZoomable);
document.getElementById("all-evidence")?.addEventListener("click", toggleAllEvidence);
layerControls.addEventListener("change", showLayers);
// A control gives up the focus after a click with the mouse, so that Enter still saves.
layerControls.addEventListener("click", (event) => {
  const usedMouse = event.detail > 0;
  if (usedMouse) document.activeElement.blur();
});
showLayers();
