// The chosen systems' scores on each group.

const SYSTEMS_PER_TABLE = 6; // more would not fit on paper

function drawGroupTable(systems, metric) {
  const header = element(
    "tr",
    {},
    element("th", { class: "text model" }, "Group"),
    element("th", {}, "Items"),
    systems.map((system) => element("th", { class: "system", dir: "auto" }, system.label)),
  );
  const rows = board.groups.map(([group, size], index) =>
    element(
      "tr",
      {},
      element("th", { class: "text model", scope: "row" }, group),
      element("td", {}, formatted(size)),
      systems.map((system) => element("td", {}, system.byGroup[metric][index])),
    ),
  );
  const table = element("table", {}, element("thead", {}, header), element("tbody", {}, rows));
  return element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Scores by group" }, table);
}

address.watch(() => {
  const systems = chosenSystems();
  const tables = [];
  for (let first = 0; first < systems.length; first += SYSTEMS_PER_TABLE) {
    tables.push(drawGroupTable(systems.slice(first, first + SYSTEMS_PER_TABLE), byId("group-metric").value));
  }
  byId("group-tables").replaceChildren(...(tables.length ? tables : [note("No system is ticked.")]));
});
