// Finding rows, and drawing one.

const { rows, lines } = JSON.parse(byId("data").textContent);

let foldedLines; // made by the first search of the contexts

function selectRows() {
  const matches = itemMatcher(byId("search").value);
  const inContexts = byId("in-contexts").checked;
  if (inContexts) foldedLines ??= lines.map(fold);

  function isFound(row) {
    row.place ??= fold(`${row.id} ${row.group}`);
    row.folded ??= [...row.captions, ...row.facts.map(([, text]) => text)].map(fold);
    if (row.folded.some((text) => matches(row.place, text))) return true;
    return inContexts && row.contexts.some((context) => context.lines.some((line) => matches(row.place, foldedLines[line])));
  }

  const filters = { config: byId("config").value, split: byId("split").value, group: address.get("group") };
  let chosen = rows;
  for (const [name, value] of Object.entries(filters)) {
    if (value) chosen = chosen.filter((row) => row[name] === value);
  }
  if (byId("search").value.trim()) chosen = chosen.filter(isFound);
  if (byId("order").value === "best") return chosen.toReversed();
  if (byId("order").value === "dataset") return chosen.toSorted((one, other) => one.number - other.number);
  return chosen;
}

const MOST_FINDS = 3;
const leftOut = [...document.querySelectorAll("#left-out tbody tr")].map((line) => ({
  item: line.cells[0].textContent,
  folded: fold(line.cells[0].textContent),
  why: line.cells[2].textContent,
  isGroup: Boolean(line.closest("#whole-groups")),
}));

// What is looked for and is not there has most often been left out. A whole film is named even beside other finds.
function showLeftOut(hasRows) {
  const search = byId("search").value.trim();
  const matches = matcher(search);
  const isWanted = ({ item, folded }) => item === address.get("group") || (search && matches(folded));
  const finds = leftOut.filter((each) => (each.isGroup || !hasRows) && isWanted(each)).slice(0, MOST_FINDS);
  const notices = finds.map(({ item, why }) => element("p", { class: "notice" }, `${item} was left out. ${why}`));
  byId("left-out-finds").replaceChildren(...notices);
}

function withSharedWords(text, row) {
  const shared = new Set(row.sharedWords.map(fold));
  return text.split(/([\p{L}\p{N}\p{Mn}]+)/u).map((piece) => (shared.has(fold(piece)) ? mark("good", piece) : piece));
}

function drawCaptions(row) {
  const captions = row.captions.map((text) => element("p", { class: "caption", dir: "auto" }, withSharedWords(text, row)));
  return [element("h4", {}, captions.length > 1 ? "Captions" : "Caption"), firstFew(captions, "caption")];
}

function drawFacts(facts) {
  const pairs = facts.map(([label, text]) => [element("dt", {}, label), element("dd", {}, text)]);
  return element("dl", { class: "facts" }, pairs);
}

// The reader may give a path from the page's own folder, or a whole one in Windows' or anyone else's spelling.
function drawFile(file, start) {
  const folder = byId("raw").value.trim().replaceAll("\\", "/");
  if (!folder) return `Its file is ${file}.`;
  const path = `${folder}/${file}`.split("/").map(encodeURIComponent).join("/").replace(/^(\w)%3A/, "/$1:");
  return outsideLink(`${path.startsWith("/") ? "file://" : ""}${path}${start ? `#t=${start}` : ""}`, "Open its file");
}

function drawVideo({ frames, url, file, start, path, error }) {
  const links = [url && outsideLink(url, "Watch the video"), url && file && " · ", file && drawFile(file, start)];
  let missing = error;
  if (!url && !file && !error) {
    missing = path ? "To see its frames, run ctxcap inspect with --raw." : "The row has no video.";
  }
  return [
    frames && element("img", { src: frames, alt: "Frames of the row's video, from its start to its end" }),
    (url || file) && note(links),
    missing && note(missing),
  ];
}

function drawContext(context, index, row) {
  // Python counts code points, where JavaScript's strings count halves of some.
  const characters = [...context.lines.map((line) => lines[line]).join("\n")];
  const words = (start, end) => withSharedWords(characters.slice(start, end).join(""), row);
  const join = element("span", { class: "join", role: "separator", "aria-label": "A jump in the source" });
  function part(start, end = characters.length) {
    const hasJoin = start < context.join && context.join <= end;
    return hasJoin ? [words(start, context.join), join, words(context.join, end)] : words(start, end);
  }
  let text = part(0);
  if (context.place) {
    const [start, end] = context.place;
    text = [part(0, start), element("span", { class: "place" }, part(start, end)), part(end)];
  }
  const source = context.link ? outsideLink(context.link, context.source) : context.source;
  const facts = [["Source", source], ["Names", context.names], ["Events", context.events]];
  return element(
    "details",
    index === 0 ? { class: "panel", open: "" } : { class: "panel" },
    element("summary", {}, element("b", {}, context.title), " ", element("small", {}, context.note)),
    element("div", { class: "context", dir: "auto", tabindex: 0, role: "region", "aria-label": context.title }, text),
    drawFacts(facts.filter(([, value]) => value)),
  );
}

function drawRow(row) {
  const facts = [["Split", row.split], ...row.facts];
  if (row.group !== row.id) facts.unshift([byId("group-filter").dataset.name, row.group]);
  const contexts = row.contexts.map((context, index) => drawContext(context, index, row));
  const video = drawVideo(row.video);
  const captions = [drawCaptions(row), drawFacts(facts)];
  // Without contexts, the video has the second column.
  const columns = contexts.length ? [[captions, video], contexts] : [captions, video];
  return [
    row.warnings.map((warning) => element("p", { class: "notice" }, warning)),
    element("div", { class: "row" }, columns.map((column) => element("div", {}, column))),
  ];
}

showItems({ select: selectRows, draw: drawRow, noun: "row", explainNone: () => note("No row fits both the search and the choices above.") });

byId("raw")?.addEventListener("input", () => address.show());

address.watch(() => {
  showLeftOut(Boolean(document.querySelector("#items article")));
  for (const place of document.querySelectorAll(".place")) {
    const context = place.parentElement;
    context.scrollTop = place.offsetTop - context.clientHeight / 2;
  }
});
