// The systems whose groups and captions are shown. The address lists their entries' names with a "/" between them,
// which no folder or file has in its name.

const board = JSON.parse(byId("board-data").textContent);
const groupTitles = new Map(JSON.parse(byId("title-data").textContent));
const titleOf = (group) => groupTitles.get(group) ?? group;
const SYSTEMS_AT_FIRST = 6;
const systemBoxes = [...document.querySelectorAll("#systems input")];

function chosenSystems() {
  const names = address.get("systems")?.split("/") ?? systemBoxes.slice(0, SYSTEMS_AT_FIRST).map((box) => box.value);
  const chosen = systemsInTableOrder().filter((name) => names.includes(name));
  return chosen.map((name) => board.systems.find((system) => system.name === name));
}

address.watch(() => {
  const names = chosenSystems().map((system) => system.name);
  for (const box of systemBoxes) box.checked = names.includes(box.value);
});

byId("systems").addEventListener("change", () => {
  const names = systemBoxes.filter((box) => box.checked).map((box) => box.value);
  address.go(address.with({ systems: names.join("/") }));
});

// What has no score comes last in either direction.
function sortedByScore(list, scoreOf, isAscending) {
  const scored = list.filter((each) => scoreOf(each) !== null);
  scored.sort((one, other) => (isAscending ? 1 : -1) * (scoreOf(one) - scoreOf(other)));
  return [...scored, ...list.filter((each) => scoreOf(each) === null)];
}
