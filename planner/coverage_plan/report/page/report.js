"use strict";
// Text from the plan is only ever added as text nodes, so it can never become markup.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const figure = (number) => number.toLocaleString("en-US");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function setUpFolds() {
  for (const button of all("button.unfold")) {
    button.onclick = () => {
      const open = button.closest(".list").classList.toggle("open");
      button.textContent = open ? "Show fewer" : "Show more";
    };
  }
}

function setUpBudget() {
  const points = all(".point");
  const dots = all(".chart circle");
  const costs = points.map((point) => Number(point.dataset.cost));
  const [budget, level] = [byId("budget"), byId("level")];
  const cents = (cost) => Math.round(cost * 100) / 100;

  function show(index) {
    points.forEach((point, at) => (point.hidden = at !== index));
    dots.forEach((dot, at) => dot.classList.toggle("current", at === index));
    byId("too-little").hidden = index >= 0;
    level.value = index;
  }
  function choose(index) {
    show(index);
    budget.value = cents(costs[index]).toFixed(2);
  }
  level.oninput = () => choose(Number(level.value));
  budget.oninput = () => show(costs.filter((cost) => cents(cost) <= Number(budget.value)).length - 1);
  dots.forEach((dot, index) => (dot.onclick = () => choose(index)));
  choose(Math.max(0, points.findIndex((point) => !point.hidden)));
}

function setUpTests() {
  const { verdicts, lines, tests } = JSON.parse(byId("index").textContent);
  const [ID, VERDICT, STEP, MAYBE_STEP, DOUBTFUL, FIRST_LINE] = [0, 1, 2, 3, 4, 5];
  const [FIRST_PAGE, NEXT_PAGE] = [25, 200];
  const [search, filter, list] = [byId("search"), byId("filter"), byId("found")];
  const ids = tests.map((test) => test[ID].toLowerCase());
  const texts = lines.map(([, text]) => text.toLowerCase());
  let found = [];

  function selected(test, choice) {
    if (choice === "unbought") return test[VERDICT] === "buy" && !test[STEP];
    return !choice || choice === test[VERDICT] || choice === `step-${test[STEP]}`;
  }

  // Each distinct line is searched once, however many tests share it.
  function matcher(word) {
    const hits = texts.map((text) => text.includes(word));
    return (test, index) => ids[index].includes(word) || test.some((line, at) => at >= FIRST_LINE && hits[line]);
  }

  function entry(test) {
    const tags = [element("span", `tag ${test[VERDICT]}`, verdicts[test[VERDICT]])];
    if (test[STEP]) tags.push(element("span", "tag", `step ${test[STEP]}`));
    else if (test[MAYBE_STEP]) tags.push(element("span", "tag", `maybe step ${test[MAYBE_STEP]}`));
    if (test[DOUBTFUL]) tags.push(element("span", "tag suspect", "unhealthy job"));
    const needs = element("span", "note", lines[test[FIRST_LINE]][1]);
    const facts = test.slice(FIRST_LINE).map((line) => lines[line]);
    return element(
      "details",
      "",
      element("summary", "", element("span", "code", test[ID]), element("span", "tags", ...tags, needs)),
      element("dl", "", ...facts.flatMap(([label, text]) => [element("dt", "", label), element("dd", "", text)])),
    );
  }

  function showMore(count) {
    list.append(...found.slice(list.children.length, list.children.length + count).map(entry));
    const shown = list.children.length;
    byId("tally").textContent = shown ? `Showing ${figure(shown)} of ${figure(found.length)}.` : "No test matches.";
    byId("next").hidden = shown === found.length;
  }

  function update() {
    const matchers = search.value.toLowerCase().split(/\s+/).filter(Boolean).map(matcher);
    const choice = filter.value;
    found = tests.filter((test, index) => selected(test, choice) && matchers.every((fits) => fits(test, index)));
    list.replaceChildren();
    showMore(FIRST_PAGE);
  }

  search.oninput = filter.onchange = update;
  byId("next").onclick = () => showMore(NEXT_PAGE);
  for (const link of all("a[data-selects]")) {
    link.onclick = () => {
      [search.value, filter.value] = ["", link.dataset.selects];
      update();
    };
  }
  update();
}

document.documentElement.classList.add("scripted");
setUpFolds();
if (byId("budget")) setUpBudget();
if (byId("tests")) setUpTests();
