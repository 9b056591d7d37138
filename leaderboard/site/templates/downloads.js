// In a page that was opened as a file, a browser opens a link's file in place of saving it. So the page has copies.

if (location.protocol === "file:") {
  for (const link of document.querySelectorAll("a[data-copy]")) link.href = link.dataset.copy;
}
