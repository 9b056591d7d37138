// Sorting tables. The part of the address that a table's data-sorted-by names holds a column's key,
// with a "-" before it if the order is the reverse of the column's first.

const OPPOSITE = { ascending: "descending", descending: "ascending" };

function compareCells(one, other, direction) {
  const sign = direction === "ascending" ? 1 : -1;
  if ("text" in one.dataset) return sign * one.dataset.text.localeCompare(other.dataset.text, "en", { numeric: true });
  // A cell without a score comes last in either direction.
  if (one.dataset.value === "") return other.dataset.value === "" ? 0 : 1;
  if (other.dataset.value === "") return -1;
  return sign * (one.dataset.value - other.dataset.value);
}

function makeSortable(table) {
  const headers = [...table.querySelectorAll("th[data-key]")];
  const givenOrder = [...table.tBodies[0].rows];
  const state = table.dataset.sortedBy;
  const wanted = () => address.get(state) ?? "Rank";
  let shown;

  address.watch(() => {
    if (shown === wanted()) return; // moving the rows would take the focus from a link in one
    shown = wanted();
    const header = headers.find((each) => each.dataset.key === shown.replace(/^-/, ""));
    for (const each of headers) each.removeAttribute("aria-sort");
    let rows = givenOrder;
    if (header) {
      const direction = shown.startsWith("-") ? OPPOSITE[header.dataset.first] : header.dataset.first;
      header.setAttribute("aria-sort", direction);
      rows = rows.toSorted((one, other) => compareCells(one.cells[header.cellIndex], other.cells[header.cellIndex], direction));
    }
    table.tBodies[0].append(...rows);
  });

  for (const header of headers) {
    header.addEventListener("click", () => {
      const key = header.dataset.key;
      const changes = { [state]: wanted() === key ? `-${key}` : key };
      if ("isMetric" in header.dataset) changes.metric = key; // the plot then shows what the table is sorted by
      address.go(address.with(changes));
    });
  }
}

document.querySelectorAll("table[data-sorted-by]").forEach(makeSortable);
