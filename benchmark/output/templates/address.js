// The page's state lives after the # of its address, so reloading, sharing and Back all work.
// A control with data-state="NAME" shows and sets that part of it.

const address = {
  views: [],

  get(name) {
    return new URLSearchParams(location.hash.slice(1)).get(name);
  },

  // The address with these changes. A null takes its name out.
  with(changes) {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) state.delete(name);
      else state.set(name, value);
    }
    return `#${state}`;
  },

  go(hash, { replace = false } = {}) {
    if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", hash);
    this.show();
  },

  // `view` draws a part of the page. It is called at the start, and whenever the address changes.
  watch(view) {
    this.views.push(view);
  },

  show() {
    for (const control of document.querySelectorAll("[data-state]")) showState(control);
    for (const view of this.views) view();
  },

  start() {
    addEventListener("hashchange", () => this.show());
    this.show();
    if (this.get("item") || this.get("q")) byId("list")?.parentElement.querySelector(".controls").scrollIntoView();
  },
};

function showState(control) {
  const value = address.get(control.dataset.state);
  if (control.type === "checkbox") {
    control.checked = value !== null;
  } else if (control.tagName === "SELECT") {
    control.selectedIndex = Math.max(0, [...control.options].findIndex((option) => option.value === value));
  } else if (control.value !== (value ?? "")) {
    control.value = value ?? "";
  }
}

function reveal(id) {
  const target = byId(id);
  if (!target.hasAttribute("tabindex")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

// One search is one step for Back, however many keys it takes.
let isTyping = false;
addEventListener("focusout", () => (isTyping = false));
addEventListener("popstate", () => (isTyping = false));

addEventListener("input", ({ target }) => {
  if (!target.dataset.state) return;
  const isCleared = target.type === "checkbox" ? !target.checked : target.value === "";
  const changes = { [target.dataset.state]: isCleared ? null : target.value };
  // Another search or filter makes another list, which starts at its top.
  if (target.closest(".controls")) changes.item = null;
  address.go(address.with(changes), { replace: isTyping });
  isTyping = target.type === "search";
});

// data-jump scrolls to an id and leaves the state alone. data-reveal scrolls there after the link or button has acted.
addEventListener("click", (event) => {
  const control = event.target.closest("[data-jump], [data-reveal]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.reveal && control.hash) address.go(control.hash);
  reveal(control.dataset.jump ?? control.dataset.reveal);
});
