// Pages work without this script. It listens on the document, so content may be replaced at any time.
"use strict";
(() => {
  document.documentElement.classList.add("scripted");

  // Case, accents and Unicode form make no difference to a search.
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const MATCHES_AT_ONCE = 30; // about a screenful, so that typing never waits for layout
  const foldedRows = new WeakMap();

  function searchText(row) {
    if (!foldedRows.has(row)) foldedRows.set(row, fold(row.dataset.search));
    return foldedRows.get(row);
  }

  // Shows the first matching rows. The rest stay hidden, which is what keeps a huge table quick.
  // Past `rowsInAFrame` newly shown rows, the others follow in later frames, and keys are heard in between.
  function filter(list, rowsInAFrame = Infinity) {
    const words = fold(list.querySelector("input[type=search]").value).split(/\s+/).filter(Boolean);
    const limit = Number(list.dataset.limit || (words.length ? MATCHES_AT_ONCE : list.dataset.rowsAtOnce));
    const rows = list.querySelectorAll("[data-search]");
    let matching = 0;
    let shown = 0;
    let appearing = 0;
    for (const row of rows) {
      const matches = words.every((word) => searchText(row).includes(word));
      const show = matches && (++matching <= limit || row.classList.contains("own"));
      if (row.hidden === show) row.hidden = !show || ++appearing > rowsInAFrame;
      shown += show;
    }
    const status = list.querySelector("output");
    status.textContent =
      shown === rows.length ? "" : status.dataset.text.replace("{shown}", shown).replace("{total}", rows.length);
    list.querySelector(".more").hidden = shown === matching;
    if (appearing > rowsInAFrame) requestAnimationFrame(() => setTimeout(filter, 0, list, rowsInAFrame));
  }

  function showMore(list) {
    const step = Number(list.dataset.rowsAtOnce);
    list.dataset.limit = Number(list.dataset.limit || step) + 2 * step;
    filter(list);
  }

  async function copy(button) {
    const code = button.closest("figure").querySelector("code");
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      // Over plain HTTP there is no clipboard object.
      getSelection().selectAllChildren(code);
      if (!document.execCommand("copy")) return;
      getSelection().removeAllRanges();
    }
    button.dataset.label ??= button.textContent;
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = button.dataset.label), 1500);
  }

  // Brings the twin of a matching passage level with it.
  function alignPassage(line) {
    const own = line.closest("pre");
    const other = [...line.closest(".pair").querySelectorAll("pre")].find((each) => each !== own);
    const selector = `[data-passage="${line.dataset.passage}"]`;
    const offset = (box) => box.querySelector(selector).getBoundingClientRect().top - box.getBoundingClientRect().top;
    const twin = other.querySelector(selector);
    if (!twin) return;
    other.scrollTop += offset(other) - offset(own);
    twin.scrollIntoView({ block: "nearest", inline: "start" });
  }

  // The first difference may lie beyond the edge of its box.
  function revealMarks(root) {
    for (const mark of root.querySelectorAll("details[open] .numbered mark")) {
      const box = mark.closest("pre");
      const [inner, outer] = [mark.getBoundingClientRect(), box.getBoundingClientRect()];
      if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 3;
    }
  }

  // Replaces an element's content, as a live page does, keeping the search, the scroll and the focus.
  function replaceContent(element, html) {
    const old = element.querySelector(".searchable");
    const oldInput = old?.querySelector("input[type=search]");
    const hadFocus = oldInput === document.activeElement;
    const scrolled = element.querySelector(".scroll")?.scrollLeft ?? 0;
    element.innerHTML = html;
    const list = element.querySelector(".searchable");
    if (old && list) {
      list.querySelector("input[type=search]").replaceWith(oldInput);
      if (old.dataset.limit) list.dataset.limit = old.dataset.limit;
      if (hadFocus) oldInput.focus({ preventScroll: true });
      filter(list);
    }
    element.querySelector(".scroll")?.scrollTo(scrolled, 0);
  }

  document.addEventListener("input", ({ target }) => {
    const list = target.closest(".searchable");
    if (!list || target.type !== "search") return;
    delete list.dataset.limit;
    filter(list, MATCHES_AT_ONCE);
  });

  document.addEventListener("click", ({ target }) => {
    const zoom = target.closest("[data-zoom]");
    if (zoom) zoom.setAttribute("aria-pressed", zoom.getAttribute("aria-pressed") !== "true");
    else if (target.matches("[data-copy]")) copy(target);
    else if (target.matches("[data-more]")) showMore(target.closest(".searchable"));
    else if (target.closest(".pair [data-passage]")) alignPassage(target.closest("[data-passage]"));
  });

  document.addEventListener("DOMContentLoaded", () => revealMarks(document));
  document.addEventListener("toggle", ({ target }) => revealMarks(target), true);

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
    const search = document.querySelector(".searchable input[type=search]");
    if (!search || event.target.closest("input, textarea, select, [contenteditable]")) return;
    event.preventDefault();
    search.focus();
  });

  window.judge = { replaceContent };
})();
