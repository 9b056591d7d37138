// Finding items, and drawing the systems' captions for one side by side.

const items = JSON.parse(byId("item-data").textContent);
items.forEach((item, number) => (item.number = number));

const MOST_UNTICKED = 3; // systems that are shown only because the search found their words

let lastSearch = { text: "", found: items };

const placeOf = (item) => (item.place ??= fold([item.id, item.group, groupTitles.get(item.group)].filter(Boolean).join(" ")));
const textsOf = (item) => (item.folded ??= [...item.references, ...item.captions].map(fold));

function searched() {
  const text = byId("search").value.trim();
  if (text !== lastSearch.text) {
    const matches = itemMatcher(text);
    const isFound = (item) => textsOf(item).some((each) => matches(placeOf(item), each));
    lastSearch = { text, found: text ? items.filter(isFound) : items };
  }
  return lastSearch.found;
}

const systemToOrderBy = () => board.systems.find((system) => system.name === byId("worst").value);

function selectItems() {
  const group = byId("group").value;
  const found = searched().filter((item) => !group || item.group === group);
  const system = systemToOrderBy();
  return system ? sortedByScore(found, (item) => item.scores[system.column], board.higherIsBetter[board.rankedBy.key]) : found;
}

// The search covers every system. If only unticked ones have its words, the item would seem to be found for nothing.
function untickedFinds(item, shown) {
  const matches = itemMatcher(lastSearch.text);
  const hasWords = (text) => matches(placeOf(item), fold(text));
  if ([...item.references, ...shown.map((system) => item.captions[system.column])].some(hasWords)) return [];
  return board.systems.filter((system) => hasWords(item.captions[system.column])).slice(0, MOST_UNTICKED);
}

function drawOutput(item, system, marks, isFind) {
  const caption = item.captions[system.column];
  const score = item.scores[system.column];
  return element(
    "div",
    { class: "panel" },
    element(
      "h4",
      {},
      element("bdi", {}, system.label),
      isFind && element("small", {}, " (found by the search)"),
      score !== null && element("small", { class: "score" }, `${board.rankedBy.title} ${score.toFixed(2)}`),
    ),
    caption.trim() ? drawMarkedCaption(caption, marks) : note("No caption"),
    drawListedMarks(marks),
  );
}

function drawPlace({ id, group, link }) {
  const title = group && titleOf(group) !== id && element("bdi", {}, titleOf(group));
  const parts = [title, title && link && " · ", link && outsideLink(link, "Watch the clip")];
  return (title || link) && element("p", { class: "note place" }, parts);
}

function drawItem(item) {
  const shown = [...new Set([systemToOrderBy(), ...chosenSystems()])].filter(Boolean);
  const marks = marksOf(item.number);
  const outputs = [...shown, ...untickedFinds(item, shown)].map((system) =>
    drawOutput(item, system, marks[system.column] ?? [], !shown.includes(system)),
  );
  return [
    drawPlace(item),
    drawReferences(item.references),
    outputs.length ? element("div", { class: "outputs" }, outputs) : note("No system is ticked."),
  ];
}

showItems({ select: selectItems, draw: drawItem, noun: "item" });
