// Keeps pages live, by short requests that hold nothing open on the server. Pages work without it.
"use strict";
(() => {
  const NEWS_EVERY_S = 20;
  const status = document.getElementById("status");
  const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));
  const two = (number) => String(number).padStart(2, "0");

  function localText(date) {
    const day = `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
    return `${day} ${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
  }

  function localiseTimes(root) {
    for (const time of root.querySelectorAll("time[data-local]")) time.textContent = localText(new Date(time.dateTime));
  }

  // Runs `step` for as long as it returns the seconds to wait. A hidden tab asks for nothing.
  async function repeat(firstWait, step) {
    for (let wait = firstWait, failures = 0; wait; ) {
      await sleep(wait * (0.8 + 0.4 * Math.random()));
      while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
      try {
        wait = await step();
        failures = 0;
      } catch {
        wait = Math.min(2 ** failures++, 15);
      }
      document.getElementById("offline").hidden = failures < 2;
    }
  }

  async function ask(address, headers) {
    const reply = await fetch(address, { headers, cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(20000) });
    if (reply.status >= 500) throw new Error(reply.statusText);
    return reply;
  }

  function keepLive(part) {
    repeat(Number(part.dataset.every), async () => {
      const reply = await ask(part.dataset.live, { "If-None-Match": part.dataset.tag });
      if (reply.status === 200) {
        judge.replaceContent(part, await reply.text());
        part.dataset.tag = reply.headers.get("ETag");
        localiseTimes(part);
      }
      return Number(reply.headers.get("X-Poll-Seconds"));
    });
  }

  // The clock follows the server's, whatever the user's own says.
  const clock = document.getElementById("clock");
  const serverAhead = Date.parse(status.dataset.now) - Date.now();
  const inDays = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit: "day", unitDisplay: "long" });
  let until = clock && Date.parse(clock.dataset.until);

  function tick() {
    if (!clock.isConnected) return;
    const left = Math.ceil((until - Date.now() - serverAhead) / 1000);
    if (left > 0) {
      const hours = Math.floor(left / 3600);
      clock.textContent = hours >= 48 ? inDays.format(Math.floor(hours / 24)) : `${hours}:${two(Math.floor(left / 60) % 60)}:${two(left % 60)}`;
      setTimeout(tick, 250);
    } else {
      clock.textContent = "0:00:00";
      setTimeout(() => readNews().finally(tick).catch(() => {}), 500 + 2000 * Math.random());
    }
  }

  function followPhase(news) {
    until = news.phase === "before" ? news.start_ms : news.end_ms;
    if (news.phase === status.dataset.phase) return;
    // Reloading would lose what the user is typing.
    const isTyping = [...document.querySelectorAll("textarea, input[type=password]")].some((each) => each.value);
    if (!isTyping && status.dataset.phase === "before") location.reload();
    if (!clock?.isConnected) return;
    const badge = clock.parentElement;
    badge.className = news.phase === "running" ? "badge good" : "badge";
    if (news.phase === "running") badge.firstChild.textContent = `${status.dataset.running} `;
    else badge.textContent = news.phase === "ended" ? status.dataset.ended : "";
    status.dataset.phase = news.phase;
  }

  const timesOf = (selector) => [...document.querySelectorAll(selector)].map((each) => Date.parse(each.dateTime));

  // The times of the latest entries that the inbox has shown to this user, whichever contest they are of.
  function readInInbox() {
    const key = `judge-inbox:${status.dataset.reader.split("/")[1]}`;
    const times = new Set([...timesOf("[data-in-inbox] time"), ...JSON.parse(localStorage.getItem(key) ?? "[]")]);
    const latest = [...times].sort((a, b) => b - a).slice(0, 200);
    if (document.querySelector("[data-in-inbox]")) localStorage.setItem(key, JSON.stringify(latest));
    return latest;
  }

  async function readNews() {
    const read = readInInbox();
    const news = await (await ask(status.dataset.news)).json();
    const key = `judge-read:${status.dataset.reader}`;
    if (news.latest && "isRead" in status.dataset) localStorage.setItem(key, news.latest.time_ms);
    const banner = document.getElementById("news");
    // The front page shows the latest announcements itself.
    const times = [...timesOf(".announced time"), ...read];
    const unread = news.recent.filter(({ time_ms }) => time_ms > Number(localStorage.getItem(key)) && !times.includes(Math.floor(time_ms)));
    banner.hidden = !unread.length;
    banner.querySelector("span").textContent = unread.map(({ text }) => text).join("\n");
    document.getElementById("unread")?.replaceChildren(news.unread);
    followPhase(news);
    return NEWS_EVERY_S;
  }

  function showStartLocally({ elements: { start, time_zone: zone } }) {
    if (start.value) start.value = localText(new Date(`${start.value}Z`)).replace(" ", "T");
    zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }

  // The browser's own limit counts an emoji twice, and cuts a pasted text short without a word.
  function countAsTheServerDoes(box) {
    const most = box.maxLength;
    const check = () => box.setCustomValidity([...box.value.trim()].length > most ? status.dataset.tooLong.replace("{n}", most) : "");
    box.removeAttribute("maxlength");
    box.addEventListener("input", check);
    check();
  }

  // The next person at this computer must not find the drafts.
  document.getElementById("logout")?.addEventListener("submit", () => {
    for (const key of Object.keys(localStorage)) if (key.startsWith("judge-draft:")) localStorage.removeItem(key);
  });

  // A double click must not cost a second penalty.
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post" || event.defaultPrevented) return;
    if (form.ariaBusy === "true") event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = "false"), 10000);
  });
  addEventListener("pageshow", () => [...document.forms].forEach((form) => (form.ariaBusy = "false")));

  localiseTimes(document);
  document.querySelectorAll("[data-live]").forEach(keepLive);
  document.querySelectorAll("[data-local-start]").forEach(showStartLocally);
  document.querySelectorAll("textarea[maxlength]").forEach(countAsTheServerDoes);
  document.querySelectorAll("[data-own-zone]").forEach((field) => (field.value = Intl.DateTimeFormat().resolvedOptions().timeZone));
  if (status.dataset.news) repeat(0.05, readNews);
  if (clock) tick();
})();
