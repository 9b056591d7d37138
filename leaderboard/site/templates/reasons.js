// A caption with the chosen metric's reasons: marked where they have a place in it, and otherwise listed under it.

const MARK_STYLES = { matched: "good", invented: "bad", missed: "absent", unpaired: "unsure" };
const LONG_CAPTION = 400; // characters; a longer one scrolls within its box

const reasonLines = new Map(); // for each kind of reasons, a line of JSON for each item

// For each system, its marks on this item.
function marksOf(itemNumber) {
  const reasons = byId("reasons").value;
  if (!reasons) return [];
  if (!reasonLines.has(reasons)) {
    const script = [...document.querySelectorAll("script[data-reasons]")].find((each) => each.dataset.reasons === reasons);
    reasonLines.set(reasons, script.textContent.split("\n"));
  }
  return JSON.parse(reasonLines.get(reasons)[itemNumber]).map((marks) => marks.map(readMark));
}

function readMark([number, ...rest]) {
  const kind = board.markKinds[number];
  return rest.length === 2 ? { kind, start: rest[0], end: rest[1] } : { kind, text: rest[0] };
}

// What the metric itself calls this kind of mark.
function nameOf(kind) {
  const [matched, missed, invented] = board.outcomeNames[byId("reasons").value];
  return { matched, missed, invented, unpaired: "unpaired" }[kind];
}

function drawMark(kind, text) {
  return element("mark", { class: MARK_STYLES[kind], title: nameOf(kind) }, text);
}

function drawMarkedCaption(caption, marks) {
  const characters = [...caption]; // Python counts code points, where JavaScript's strings count halves of some
  const part = (start, end) => characters.slice(start, end).join("");
  const placed = marks.filter((each) => "start" in each).sort((one, other) => one.start - other.start);
  const pieces = [];
  let done = 0;
  for (const { kind, start, end } of placed) {
    pieces.push(part(done, start), drawMark(kind, part(start, end)));
    done = end;
  }
  const attributes = caption.length > LONG_CAPTION ? { class: "caption long", tabindex: 0 } : { class: "caption" };
  return element("p", { ...attributes, dir: "auto" }, pieces, part(done));
}

function drawListedMarks(marks) {
  return board.markKinds.map((kind) => {
    const listed = marks.filter((each) => each.kind === kind && "text" in each);
    if (!listed.length) return null;
    return element("p", { class: "note listed" }, `${nameOf(kind)}:`, listed.map(({ text }) => [" ", drawMark(kind, text)]));
  });
}

address.watch(() => {
  for (const legend of document.querySelectorAll(".legend")) legend.hidden = legend.dataset.reasons !== byId("reasons").value;
});
