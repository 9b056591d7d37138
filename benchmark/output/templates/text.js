// Building elements, and marking and searching text.

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so users' text is never parsed.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

// A paragraph of users' text, which may run from right to left.
const paragraph = (...children) => element("p", { dir: "auto" }, ...children);
const note = (...children) => element("p", { class: "note" }, ...children);
const mark = (kind, text) => element("mark", { class: kind }, text);
const outsideLink = (href, text) => element("a", { href, rel: "noopener noreferrer" }, text);

const formatted = (number) => number.toLocaleString("en");
const counted = (number, noun) => (number === 1 ? `1 ${noun}` : `${formatted(number)} ${noun}s`);

// Without case or accents. Going through capitals makes "ß" and "ss" alike.
function fold(text) {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").replace(/\p{Mn}/gu, "").replace(/[‘’]/g, "'").toUpperCase().toLowerCase();
}

const wordsOf = (search) => fold(search).split(/\s+/).filter(Boolean);

// A test of whether a folded text has every word of a search.
function matcher(search) {
  const words = wordsOf(search);
  return (folded) => words.every((word) => folded.includes(word));
}

// The same for a text of an item, where each word may also be of its `place`: its id, and its film or other group.
function itemMatcher(search) {
  const words = wordsOf(search);
  return (place, folded) => words.every((word) => place.includes(word) || folded.includes(word));
}
