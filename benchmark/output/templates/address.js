// The page's state lives after the # of its address, so reloading, sharing and Back all work.
// A control with data-state="NAME" shows and sets that part of it, and `at` is the id that a link has led to.

const address = {
  views: [],

  // A plain #id is that place.
  state() {
    const text = location.hash.slice(1);
    return new URLSearchParams(text && !text.includes("=") ? `at=${text}` : text);
  },

  get(name) {
    return this.state().get(name);
  },

  // The address with these changes. A null takes its name out.
  with(changes) {
    const state = this.state();
    state.delete("at");
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) state.delete(name);
      else state.set(name, value);
    }
    return `#${state}`;
  },

  go(hash, { replace = false } = {}) {
    if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"]("seen", "", hash);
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
    addEventListener("hashchange", () => this.arrive());
    this.arrive();
  },

  // An address that was pasted scrolls to what it names. After Back or a reload, the browser knows the place itself.
  arrive() {
    this.show();
    if (history.state === "seen") return;
    history.replaceState("seen", "");
    const place = this.get("at") ?? (this.get("item") || this.get("q") ? "list" : null);
    if (byId(place)) reveal(place);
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

// data-jump scrolls to an id, as a step for Back. data-reveal scrolls there after the link or button has acted.
addEventListener("click", (event) => {
  const control = event.target.closest("[data-jump], [data-reveal]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.jump) address.go(address.with({ at: control.dataset.jump }));
  else if (control.hash) address.go(control.hash);
  reveal(control.dataset.jump ?? control.dataset.reveal);
});
