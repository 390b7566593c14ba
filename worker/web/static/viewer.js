// Zooming and moving each image, and the layers over it.

const FIRST_ZOOM = 2.5;
const MOST_ZOOM = 12;

function makeZoomable(frame) {
  const picture = frame.querySelector(".picture");
  const original = picture.querySelector(".original");
  let [scale, x, y, dragged] = [1, 0, 0, 0];

  function draw() {
    const within = (value, size) => Math.max(Math.min(value, (size * (scale - 1)) / 2), (size * (1 - scale)) / 2);
    [x, y] = [within(x, picture.offsetWidth), within(y, picture.offsetHeight)];
    picture.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    frame.classList.toggle("zoomed", scale > 1);
  }

  function zoomTo(wanted, event) {
    const box = frame.getBoundingClientRect();
    const towardsX = event ? event.clientX - box.left - box.width / 2 : 0;
    const towardsY = event ? event.clientY - box.top - box.height / 2 : 0;
    const factor = Math.max(1, Math.min(MOST_ZOOM, wanted)) / scale;
    [scale, x, y] = [scale * factor, towardsX + (x - towardsX) * factor, towardsY + (y - towardsY) * factor];
    draw();
  }

  const toggle = (event) => zoomTo(scale > 1 ? 1 : FIRST_ZOOM, event);
  const fit = () => original.naturalWidth && picture.style.setProperty("--shape", original.naturalWidth / original.naturalHeight);
  original.addEventListener("load", fit);
  fit();
  frame.addEventListener("pointerdown", (event) => {
    dragged = 0;
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    if (!event.buttons || scale === 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    [x, y] = [x + event.movementX, y + event.movementY];
    draw();
  });
  frame.addEventListener("click", (event) => dragged < 5 && toggle(event));
  frame.addEventListener("wheel", (event) => {
    // Until an image is zoomed, the wheel still scrolls the page.
    if (scale === 1 && !event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * Math.exp(-event.deltaY / 400), event);
  });
  document.getElementById("zoom").addEventListener("click", () => toggle());
}

function showLayers() {
  for (const box of document.querySelectorAll("[data-shows]")) {
    for (const layer of document.querySelectorAll(`[data-layer="${box.dataset.shows}"]`)) {
      if (box.checked && layer.dataset.src && !layer.src) layer.src = layer.dataset.src;
      layer.toggleAttribute("hidden", !box.checked);
    }
  }
}

document.querySelectorAll(".frame").forEach(makeZoomable);
document.querySelector(".layers").addEventListener("change", showLayers);
document.getElementById("all-evidence")?.addEventListener("click", () => {
  const boxes = [...document.querySelectorAll("[data-evidence]")];
  const on = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = on;
  showLayers();
});
// So that Enter, after a click here, still saves.
document.querySelector(".layers").addEventListener("click", (event) => event.detail && document.activeElement.blur());
showLayers();
