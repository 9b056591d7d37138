// From a point of a plot to its row, by pointer or by keyboard.

const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -20, ArrowUp: 20, Home: -Infinity, End: Infinity };

function connectPlot(plot) {
  const points = [...plot.querySelectorAll("[data-row]")];
  const readout = plot.closest("figure").querySelector("output");
  let chosen = 0;

  function choose(index) {
    points[chosen].classList.remove("chosen");
    chosen = Math.min(Math.max(index, 0), points.length - 1);
    points[chosen].classList.add("chosen");
    const { row, label } = points[chosen].dataset;
    readout.value = `${label}: ${rows.find(({ id }) => id === row).captions[0]}`;
  }

  // The dots are too small and too close to be hit one by one.
  function chooseNearest(event) {
    const corner = plot.getBoundingClientRect();
    const x = event.clientX - corner.left;
    const y = event.clientY - corner.top;
    const along = (length, whole) => (whole * length.baseVal.valueInSpecifiedUnits) / 100;
    const distances = points.map(({ cx, cy }) => Math.hypot(along(cx, corner.width) - x, along(cy, corner.height) - y));
    choose(distances.indexOf(Math.min(...distances)));
  }

  function open() {
    address.go(`${plot.dataset.address}&${new URLSearchParams({ item: points[chosen].dataset.row })}`);
    reveal("list");
  }

  plot.addEventListener("focus", () => choose(chosen));
  plot.addEventListener("pointermove", chooseNearest);
  // A click has its place in whole pixels, and several dots may share one. A pointer's place is exact.
  plot.addEventListener("pointerdown", chooseNearest);
  plot.addEventListener("click", open);
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open();
    if (event.key in KEY_STEPS && !event.altKey) {
      event.preventDefault();
      choose(chosen + KEY_STEPS[event.key]);
    }
  });
}

document.querySelectorAll(".plot[data-address]").forEach(connectPlot);
