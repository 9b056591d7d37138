// Finding items, and drawing the systems' captions for one side by side.

const items = JSON.parse(byId("item-data").textContent);
items.forEach((item, number) => (item.number = number));

const MOST_UNTICKED = 3; // systems that are shown only because the search found their words

let lastSearch = { text: "", found: items };

function selectItems() {
  const text = byId("search").value.trim();
  if (text !== lastSearch.text) {
    const matches = matcher(text);
    const isFound = (item) => (item.folded ??= [item.id, ...item.references, ...item.captions].map(fold)).some(matches);
    lastSearch = { text, found: text ? items.filter(isFound) : items };
  }
  return lastSearch.found;
}

// The search covers every system. If only unticked ones have its words, the item would seem to be found for nothing.
function untickedFinds(item, ticked) {
  const matches = matcher(lastSearch.text);
  const hasWords = (text) => matches(fold(text));
  if ([item.id, ...item.references, ...ticked.map((system) => item.captions[system.column])].some(hasWords)) return [];
  const finds = board.systems.filter((system) => system.column !== null && hasWords(item.captions[system.column]));
  return finds.slice(0, MOST_UNTICKED);
}

function drawOutput(system, caption, marks, isTicked) {
  return element(
    "div",
    { class: "panel" },
    element("h4", {}, element("bdi", {}, system.label), !isTicked && element("small", {}, " (found by the search)")),
    caption.trim() ? drawMarkedCaption(caption, marks) : note("No caption"),
    drawListedMarks(marks),
  );
}

function drawItem(item) {
  const ticked = chosenSystems().filter((system) => system.column !== null);
  const marks = marksOf(item.number);
  const outputs = [...ticked, ...untickedFinds(item, ticked)].map((system) =>
    drawOutput(system, item.captions[system.column], marks[system.column] ?? [], ticked.includes(system)),
  );
  return [
    item.references.length > 0 && drawReferences(item.references),
    outputs.length ? element("div", { class: "outputs" }, outputs) : note("No system with captions is ticked."),
  ];
}

showItems({ select: selectItems, draw: drawItem, noun: "item" });
