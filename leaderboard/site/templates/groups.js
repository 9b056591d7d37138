// The chosen systems' scores on each group. The address's `groups` is the column that they are sorted by: "title",
// "items", or a "/" and a system's name. A "-" before it reverses the order.

const SYSTEMS_PER_TABLE = 6; // more would not fit on paper

const groups = board.groups
  .map(([id, size], index) => ({ id, size, index, title: titleOf(id) }))
  .sort((one, other) => one.title.localeCompare(other.title, "en", { numeric: true }));

function groupOrder(metric) {
  const wanted = address.get("groups") ?? "title";
  const key = wanted.replace(/^-/, "");
  const system = board.systems.find(({ name }) => `/${name}` === key);
  const isAscending = (system ? board.higherIsBetter[metric] : true) === (key === wanted);
  const scoreOf = ({ index }) => (system.byGroup[metric][index] === "-" ? null : Number(system.byGroup[metric][index]));
  const valueOf = system ? scoreOf : key === "items" ? (group) => group.size : (group) => groups.indexOf(group);
  return { wanted, key, system, isAscending, groups: sortedByScore(groups, valueOf, isAscending) };
}

function drawGroupHeader(key, title, order, attributes) {
  const button = element("button", { "data-column": key }, element("bdi", {}, title));
  const header = element("th", { scope: "col", ...attributes }, button, element("bdi", { class: "print-only" }, title));
  if (key === order.key) header.setAttribute("aria-sort", order.isAscending ? "ascending" : "descending");
  button.addEventListener("click", () => {
    const scrolled = [...byId("group-tables").children].map((box) => box.scrollLeft);
    address.go(address.with({ groups: order.wanted === key ? `-${key}` : key }));
    // The tables have been drawn anew.
    [...byId("group-tables").children].forEach((box, number) => (box.scrollLeft = scrolled[number]));
    byId("group-tables").querySelector(`[data-column="${CSS.escape(key)}"]`).focus({ preventScroll: true });
  });
  return header;
}

function drawGroupTable(systems, metric, order) {
  const header = element(
    "tr",
    {},
    drawGroupHeader("title", "Group", order, { class: "text model" }),
    drawGroupHeader("items", "Items", order, {}),
    systems.map((system) => drawGroupHeader(`/${system.name}`, system.label, order, { class: "system" })),
  );
  const rows = order.groups.map((group) => {
    const state = { group: group.id, worst: order.system?.name ?? null, q: null, item: null, at: "list" };
    const link = element("a", { href: address.with(state), "data-reveal": "list" }, element("bdi", {}, group.title));
    return element(
      "tr",
      {},
      element("th", { class: "text model", scope: "row" }, link, group.title !== group.id && element("small", {}, group.id)),
      element("td", {}, formatted(group.size)),
      systems.map((system) => element("td", {}, system.byGroup[metric][group.index])),
    );
  });
  const table = element("table", {}, element("thead", {}, header), element("tbody", {}, rows));
  return element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Scores by group" }, table);
}

address.watch(() => {
  const systems = chosenSystems();
  const metric = byId("group-metric").value;
  const order = groupOrder(metric);
  const tables = [];
  for (let first = 0; first < systems.length; first += SYSTEMS_PER_TABLE) {
    tables.push(drawGroupTable(systems.slice(first, first + SYSTEMS_PER_TABLE), metric, order));
  }
  byId("group-tables").replaceChildren(...(tables.length ? tables : [note("No system is ticked.")]));
  if (address.get("groups") || address.get("at") === "groups") byId("group-details").open = true;
});
