// Finding captions, and drawing one with its copied words joined to their sources.

const items = JSON.parse(byId("data").textContent);

// An entity pointer's context is a list of names, which would run together without a frame round each.
const hasEntities = byId("names") !== null;

const copiedWords = (item) => item.words.filter((word) => word.source !== null);
const lengthOf = (words) => words.reduce((sum, word) => sum + word.length, 0);
const copiedShare = (item) => lengthOf(copiedWords(item)) / (lengthOf(item.words) || 1);

function selectItems() {
  const matches = matcher(byId("search").value);
  const found = items.filter((item) => {
    item.folded ??= [item.id, item.words.map((word) => word.text).join(" "), ...item.references].map(fold);
    return item.folded.some(matches);
  });
  if (byId("order").value === "most") return found.sort((one, other) => copiedShare(other) - copiedShare(one));
  if (byId("order").value === "least") return found.sort((one, other) => copiedShare(one) - copiedShare(other));
  return found;
}

function drawToken(text, attention, number) {
  if (!attention && !number) return element("span", {}, text);
  const shading = { class: number ? "attention source" : "attention", style: `--attention: ${attention}` };
  return element("span", shading, text, number && element("sup", {}, String(number)));
}

function pointAt(source) {
  const context = source.parentElement;
  context.querySelector(".chosen")?.classList.remove("chosen");
  source.classList.add("chosen");
  context.scrollTop = source.offsetTop - context.clientHeight / 2;
}

function drawWord(word, number, source) {
  const figures = [
    element("small", { class: "share" }, `${Math.round(100 * word.share)}%`),
    byId("p-gen").checked && element("small", { class: "p-gen" }, `p_gen ${word.pGen.toFixed(3)}`),
  ];
  const text = element("span", { class: "spelling" }, word.text);
  if (!source) return element("span", { class: "word" }, text, figures);
  const button = element("button", { class: "word copied" }, text, element("sup", {}, String(number)), figures);
  for (const event of ["pointerenter", "focus", "click"]) button.addEventListener(event, () => pointAt(source));
  return button;
}

function drawItem(item) {
  const sources = [...new Set(copiedWords(item).map((word) => word.source))];
  const numberOf = (position) => sources.indexOf(position) + 1;
  const tokens = item.context.map((text, position) => drawToken(text, item.attention[position], numberOf(position)));
  const words = item.words.map((word) => drawWord(word, numberOf(word.source), tokens[word.source]));
  const context = element(
    "div",
    { class: "context panel", dir: "auto", tabindex: 0, role: "region", "aria-label": "Context" },
    tokens.map((token) => [token, " "]),
  );
  context.classList.toggle("entities", hasEntities);
  return [
    element("h4", {}, "The model's caption"),
    words.length ? element("div", { class: "caption", dir: "auto" }, words) : note("The caption is empty."),
    drawReferences(item.references),
    element("h4", {}, hasEntities ? "The context's names, as the model read them" : "The context, as the model read it"),
    tokens.length ? context : note("The model had nothing to copy from."),
  ];
}

showItems({ select: selectItems, draw: drawItem, noun: "caption" });

// A long context opens at the source of the first copied word.
address.watch(() => {
  for (const context of document.querySelectorAll(".context")) {
    const first = [...context.querySelectorAll(".source")].find((source) => source.lastChild.textContent === "1");
    if (first) context.scrollTop = first.offsetTop - context.clientHeight / 2;
  }
});
