// The reader's choice of theme, and printing.

function setTheme(theme) {
  byId("theme").value = theme;
  if (theme) document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
}

byId("theme").addEventListener("change", ({ target }) => setTheme(target.value));
try {
  setTheme(localStorage.getItem("ctxcap-theme") ?? "");
  byId("theme").addEventListener("change", ({ target }) => localStorage.setItem("ctxcap-theme", target.value));
} catch {
  // A browser may refuse storage to a file. The choice then lasts until the page is closed.
}

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
