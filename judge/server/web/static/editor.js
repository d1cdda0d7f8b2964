// Keeps the submit form's draft, and lays a code editor (Ace) over its text box. The text box always holds
// the source, so the form works without either.
"use strict";
(() => {
  const element = (id) => document.getElementById(id);
  const form = element("submit");
  const { source, language, input, upload } = form.elements;
  const extensions = new Map(JSON.parse(form.dataset.extensions));
  const draftKey = `judge-draft:${form.dataset.draft}`;
  const EDITOR_KEY = "judge-editor";

  // A browser's storage may be turned off, or full.
  function recall(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function remember(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  function saveDraft() {
    const isKept = remember(draftKey, { source: source.value, language: language.value, input: input?.value });
    element("draft-kept").hidden = !isKept || !source.value;
    element("draft-lost").hidden = isKept;
  }

  function fill(draft) {
    source.value = draft.source;
    if (extensions.has(draft.language)) language.value = draft.language;
  }

  function openDraft() {
    const draft = recall(draftKey);
    if (input && !input.value && draft?.input) {
      input.value = draft.input;
      input.closest("details").open = true;
    }
    if (!("filled" in form.dataset)) {
      if (draft?.source) fill(draft);
      element("draft-kept").hidden = !draft?.source;
      return;
    }
    // The page brings its own source, which becomes the draft. A reload must then show the draft.
    saveDraft();
    history.replaceState(null, "", form.getAttribute("action"));
    for (const link of document.querySelectorAll("#status a[lang]")) link.search = new URLSearchParams({ next: form.getAttribute("action") });
    const restore = element("restore-draft");
    restore.hidden = !draft?.source.trim() || draft.source.trimEnd() === source.value.trimEnd();
    restore.addEventListener("click", () => {
      fill(draft);
      restore.hidden = true;
      for (const field of [source, language]) field.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  function followFiles() {
    const names = [...upload.files].map((file) => file.name);
    source.disabled = names.length > 0;
    element("file-chosen").hidden = element("drop-file").hidden = !(source.disabled && source.value.trim());
    // The language chosen last time must not be applied to a file in another.
    const fits = (id) => extensions.get(id)?.some((extension) => names.some((name) => name.endsWith(extension)));
    if (names.length && !fits(language.value)) language.value = [...extensions.keys()].find(fits) ?? "";
  }

  // The server would refuse such a request unread, so it could not hand the source back.
  function refuseExcess(event) {
    const SPARE_BYTES = 65536; // for the fields' headers
    const parts = [...new FormData(form).values()].map((each) => (each instanceof Blob ? each : each.replaceAll("\n", "\r\n")));
    const notice = element("too-large");
    notice.hidden = new Blob(parts).size + SPARE_BYTES <= Number(notice.dataset.bytes);
    if (!notice.hidden) event.preventDefault();
  }

  async function makeEditor() {
    const version = new URL(form.dataset.ace, location).search;
    const load = (tag, attributes) =>
      new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })));
    await Promise.all([load("script", { src: form.dataset.ace }), load("link", { rel: "stylesheet", href: `/static/ace.css${version}` })]);
    for (const [key, value] of Object.entries({ useStrictCSP: true, basePath: "/static", suffix: `.js${version}` })) ace.config.set(key, value);
    const modes = await new Promise((done) => ace.config.loadModule("ace/ext/modelist", done));

    const frame = Object.assign(document.createElement("div"), { className: "editor" });
    source.after(frame);
    const editor = ace.edit(frame, {
      value: source.value,
      theme: { cssClass: "ace-judge" },
      useWorker: false,
      newLineMode: "unix",
      minLines: 16,
      maxLines: 36,
      showPrintMargin: false,
      showFoldWidgets: false,
      enableKeyboardAccessibility: true,
      textInputAriaLabel: source.labels[0].textContent,
    });
    const followLanguage = () => editor.session.setMode(modes.getModeForPath(`main${extensions.get(language.value)?.[0]}`).mode);
    followLanguage();
    language.addEventListener("input", followLanguage);
    editor.on("change", () => {
      source.value = editor.getValue();
      saveDraft();
    });
    source.addEventListener("input", () => frame.hidden || editor.setValue(source.value, 1));
    source.labels[0].addEventListener("click", () => frame.hidden || setTimeout(() => editor.focus()));
    editor.commands.removeCommand("showSettingsMenu");
    editor.commands.addCommand({ name: "submit", bindKey: "Ctrl-Enter|Command-Enter", exec: () => form.requestSubmit() });
    return editor;
  }

  let loading;
  async function followChoice() {
    const choice = element("use-editor");
    if (!choice.checked && !loading) return;
    const editor = await (loading ??= makeEditor());
    const isOn = choice.checked, wasTyping = document.activeElement === source;
    editor.container.hidden = element("editor-keys").hidden = !isOn;
    source.classList.toggle("covered", isOn);
    source.tabIndex = isOn ? -1 : 0;
    source.ariaHidden = String(isOn);
    if (!isOn) return;
    if (editor.getValue() !== source.value) editor.setValue(source.value, 1);
    editor.resize(true);
    if (wasTyping) {
      editor.moveCursorToPosition(editor.session.doc.indexToPosition(source.selectionStart));
      editor.focus();
    }
  }

  openDraft();
  form.addEventListener("input", ({ target }) => [source, language, input].includes(target) && saveDraft());
  form.addEventListener("submit", refuseExcess);
  upload.addEventListener("change", followFiles);
  addEventListener("pageshow", followFiles);
  element("drop-file").addEventListener("click", () => {
    upload.value = "";
    language.value = recall(draftKey)?.language ?? language.value;
    followFiles();
  });

  // A touch screen's own text box selects, pastes and scrolls better, so there the editor starts off.
  const choice = element("use-editor");
  choice.checked = recall(EDITOR_KEY) ?? !matchMedia("(pointer: coarse)").matches;
  choice.parentElement.hidden = false;
  choice.addEventListener("change", () => {
    remember(EDITOR_KEY, choice.checked);
    followChoice();
  });
  followChoice();
})();
