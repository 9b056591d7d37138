"use strict";
const PAGE_SIZE = 5;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Strings among the children become text nodes, so submitted text is never parsed.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const turned = { ascending: "descending", descending: "ascending" };
  const order = turned[header.getAttribute("aria-sort")] ?? header.dataset.first ?? "descending";
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : a.textContent.trim().localeCompare(b.textContent.trim());
  const sign = order === "ascending" ? 1 : -1;
  body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[header.cellIndex], b.cells[header.cellIndex])));
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", order);
}

function output(item, system) {
  const { pieces, missed } = item.outputs[system];
  const words = pieces.map(([text, kind]) => (kind ? element("mark", kind, text) : text));
  const lacking = Array.isArray(missed) ? missed : missed ? [`${missed} name${missed > 1 ? "s" : ""}`] : [];
  const marks = lacking.flatMap((name) => [" ", element("mark", "missed", name)]);
  return element(
    "div",
    "",
    element("h4", "", data.systems[system]),
    words.length ? element("p", "", ...words) : element("p", "note", "No caption"),
    marks.length ? element("p", "note", "Missed:", ...marks) : "",
  );
}

function example(item, systems) {
  const references = item.references.map((text) => element("p", "reference", element("b", "", "Reference: "), text));
  const outputs = element("div", "outputs", ...systems.map((system) => output(item, system)));
  return element("article", "", element("h3", "", item.id), ...references, outputs);
}

let first = 0;
function showExamples(from) {
  const systems = [...byId("systems").querySelectorAll(":checked")].map((box) => Number(box.value));
  const wanted = byId("search").value.trim().toLowerCase();
  const caption = (item, system) => item.outputs[system].pieces.map(([text]) => text).join("");
  const texts = (item) => [item.id, ...item.references, ...systems.map((system) => caption(item, system))];
  const found = data.items.filter((item) => texts(item).some((text) => text.toLowerCase().includes(wanted)));
  first = from < found.length ? from : 0;
  const shown = found.slice(first, first + PAGE_SIZE);
  byId("items").replaceChildren(...shown.map((item) => example(item, systems)));
  byId("place").value = shown.length ? `${first + 1}–${first + shown.length} of ${found.length}` : "Nothing found";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= found.length;
}

for (const header of document.querySelectorAll("thead th")) header.addEventListener("click", () => sortBy(header));
byId("metric").addEventListener("change", (event) => {
  for (const plot of document.querySelectorAll(".plot")) plot.hidden = plot.dataset.metric !== event.target.value;
});
byId("systems").addEventListener("change", () => showExamples(first));
byId("search").addEventListener("input", () => showExamples(0));
byId("previous").addEventListener("click", () => showExamples(first - PAGE_SIZE));
byId("next").addEventListener("click", () => showExamples(first + PAGE_SIZE));
showExamples(0);
