// A long list, a few items at a time. The address's `item` is the id of the first one shown.

const PAGE_SIZE = 5;

// `select` gives the items that pass the page's search and filters, in order; each has an `id`.
// `draw` gives an item's contents. `explainNone` may say more about an empty list.
function showItems({ select, draw, noun, explainNone = () => "" }) {
  let items = [];
  let first = 0;

  const turned = (direction) => (direction < 0 && first > 0 ? Math.max(0, first - PAGE_SIZE) : first + direction * PAGE_SIZE);

  function article(item) {
    const link = element("a", { href: address.with({ item: item.id }), "data-reveal": "list" }, item.id);
    return element("article", {}, element("h3", {}, link), draw(item));
  }

  address.watch(() => {
    items = withExactIdFirst(select(), byId("search").value.trim());
    const wanted = address.get("item");
    const index = items.findIndex((item) => item.id === wanted);
    first = Math.max(0, index);
    const shown = items.slice(first, first + PAGE_SIZE);

    const contents = shown.map(article);
    if (wanted !== null && index < 0) {
      contents.unshift(element("p", { class: "notice" }, `No ${noun} in this list has the id ${wanted}.`));
    }
    byId("items").replaceChildren(...contents, shown.length ? "" : explainNone());
    byId("place").value = shown.length
      ? `${formatted(first + 1)}–${formatted(first + shown.length)} of ${counted(items.length, noun)}`
      : "Nothing found";
    // A button that is disabled outright would drop the keyboard's focus.
    for (const button of document.querySelectorAll("[data-turn]")) {
      button.setAttribute("aria-disabled", !items[turned(Number(button.dataset.turn))]);
    }
  });

  for (const button of document.querySelectorAll("[data-turn]")) {
    button.addEventListener("click", () => {
      const item = items[turned(Number(button.dataset.turn))];
      if (item) address.go(address.with({ item: item.id }));
    });
  }
}

// A search for "clip-7" also finds "clip-70".
function withExactIdFirst(items, search) {
  const exact = items.find((item) => item.id === search);
  return exact ? [exact, ...items.filter((item) => item !== exact)] : items;
}

const MOST_OPEN_TEXTS = 3;

// The first few paragraphs, and the others folded away. A video may have forty references.
function firstFew(paragraphs, noun) {
  const more = paragraphs.slice(MOST_OPEN_TEXTS);
  const summary = element("summary", {}, counted(more.length, `more ${noun}`));
  return [paragraphs.slice(0, MOST_OPEN_TEXTS), more.length > 0 && element("details", {}, summary, more)];
}

function drawReferences(references) {
  const paragraphs = references.map((text) => element("p", { class: "reference", dir: "auto" }, text));
  return [element("h4", {}, references.length > 1 ? "References" : "Reference"), firstFew(paragraphs, "reference")];
}
