const hasScores = "pmi" in data.topics[0];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const orders = {
  share: (a, b) => b.share - a.share,
  // On a small corpus, PMI mostly counts the pairs of words that never meet, even in a clear topic.
  npmi: (a, b) => b.npmi - a.npmi,
  weakest: (a, b) => a.npmi - b.npmi,
  topic: (a, b) => a.topic - b.topic,
};
const shown = data.topics.filter((topic) => topic.shown);
const foldedWords = data.index.map((entry) => fold(entry[0]));
let chosen = null;
let listed = [];

// A word is [text, p(word | topic), p(word)].
function showWords() {
  const weight = Number(byId("distinctive").value);
  const relevance = ([, inTopic, overall]) => Math.log(inTopic) - weight * Math.log(overall);
  const words = [...chosen.words].sort((a, b) => relevance(b) - relevance(a)).slice(0, 15);
  const longest = Math.max(...words.map((word) => word[1]));
  byId("words").replaceChildren(
    ...words.map(([text, inTopic]) =>
      html(
        "div",
        { class: "word" },
        html("span", { lang: "zh", title: text }, text),
        html("div", { class: "bar", style: `width: ${(100 * inTopic) / longest}%` }),
        html("span", {}, percent(inTopic)),
      ),
    ),
  );
}

const quote = (label) => ({ share, id, text }) =>
  html("blockquote", { lang: "zh" }, text, html("span", { class: "faint" }, `${id} · ${say(label, percent(share))}`));

function categoryRow(category) {
  const known = ["share", "precision", "recall"].filter((key) => category[key] !== null);
  const figures = known.map((key) => (key === "share" ? say("ofPosts", percent(category.share, 1)) : say(key, category[key].toFixed(2)))).join(" · ");
  const quotes = (key) => (category[key].length ? [html("h3", {}, say(key)), ...category[key].map(quote("confidence"))] : []);
  return html(
    "details",
    {},
    html("summary", { lang: "zh" }, html("b", {}, category.name), ` ${category.words.join(" ")} `, html("span", { class: "faint" }, figures)),
    ...quotes("surest"),
    ...quotes("leastSure"),
  );
}

function showDocuments(burst) {
  byId("typical").textContent = burst ? say("typicalOf", burst.period) : say("typical");
  const quotes = (burst ?? chosen).documents.map(quote("inTopic"));
  const reason = say(hasScores ? "noDocuments" : "noCorpus");
  byId("documents").replaceChildren(...(quotes.length ? quotes : [html("p", { class: "faint" }, reason)]));
}

function choose(topic, period) {
  for (const each of chosen ? [chosen, topic] : [topic]) {
    each.row.setAttribute("aria-current", each === topic);
    each.dot.classList.toggle("chosen", each === topic);
  }
  chosen = topic;
  byId("title").replaceChildren(html("a", { href: `#topic-${topic.topic}` }, say("topic", topic.topic)), ` · ${topic.name}`);
  byId("scores").textContent =
    say("ofTokens", percent(topic.share)) + (hasScores ? ` · NPMI ${topic.npmi.toFixed(3)}` : "");
  showWords();
  showDocuments(data.trends?.bursts.find((burst) => burst.topic === topic.topic && burst.period === period));
  if (data.trends) byId("timeline").replaceChildren(timelineChart(topic.topic, period, 120, true));
}

function reveal() {
  const list = byId("topics");
  chosen.row.closest("details")?.setAttribute("open", "");
  if (chosen.row.isConnected) list.scrollTop = chosen.row.offsetTop - list.offsetTop - list.clientHeight / 2;
}

// Chooses the topic of an address such as #topic-7 or #topic-7/2020-02-12.
function followAddress() {
  const [, number, period] = location.hash.match(/^#topic-(\d+)(?:\/(.+))?$/) ?? [];
  if (!data.topics[number]) return;
  choose(data.topics[number], period);
  reveal();
  byId("detail").scrollIntoView({ block: "nearest" });
}

// By topic, its commonest word that has `part` in it, or that very word.
function wordsWith(part) {
  const found = new Map();
  foldedWords.forEach((folded, index) => {
    if (!folded.includes(part)) return;
    const [word, ...topics] = data.index[index];
    for (const topic of topics) if (folded === part || !found.has(topic)) found.set(topic, word);
  });
  return found;
}

function saveTable() {
  // A spreadsheet runs a cell that starts like a formula, even in quotes; an apostrophe keeps it text.
  const cell = (value) => (typeof value === "number" ? value : `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`);
  const numbers = ["topic", "share", ...(hasScores ? ["pmi", "npmi"] : [])];
  const rows = listed.map((topic) => [...numbers.map((key) => topic[key]), topic.words.slice(0, 10).map((word) => word[0]).join(" "), topic.name]);
  const text = [[...numbers, "words", "name"], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  // Excel takes a file for UTF-8 only by its byte-order mark.
  html("a", { href: URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })), download: "topics.csv" }).click();
}

// Names the largest topics, leaving out a label that would lie on another.
function labelMap() {
  const taken = [];
  for (const topic of [...shown].sort(orders.share).slice(0, 25)) {
    const text = [...(topic.named ? topic.name : topic.name.split(" ").slice(0, 2).join(" "))].slice(0, 18).join("");
    const half = [...text].reduce((width, character) => width + (character > "\u2e7f" ? 5.5 : 3.2), 2);
    const [x, y] = [Math.min(400 - half, Math.max(half, 25 + 350 * topic.x)), 29 + 350 * topic.y];
    if (taken.length === 14 || taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 14)) continue;
    taken.push({ x, y, half });
    byId("map").append(svg("text", { x, y, "text-anchor": "middle" }, text));
  }
}

function showReview() {
  const { duplicates, filler, command } = data.review;
  const line = (label, topics) =>
    html("p", {}, say(label), ...topics.flatMap((topic) => [" ", html("a", { href: `#topic-${topic}` }, `${topic} ${data.topics[topic].name}`), ";"]).slice(0, -1));
  byId("review").hidden = !command;
  byId("advice").append(...duplicates.map((group) => line("duplicates", group)), filler.length ? line("filler", filler) : "");
  byId("command").textContent = command;
}

function listTopics() {
  const wanted = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const inVocabulary = wanted.map(wordsWith);
  const list = document.createDocumentFragment();
  const faded = html("details", { id: "faded" });
  listed = [];
  for (const topic of [...shown].sort((a, b) => a.faded - b.faded || orders[byId("order").value](a, b))) {
    const hits = wanted.map((part, i) => topic.words[topic.folded.findIndex((word) => word.includes(part))]?.[0] ?? (fold(topic.name).includes(part) ? "" : undefined) ?? inVocabulary[i].get(topic.topic));
    topic.dot.classList.toggle("dimmed", hits.includes(undefined));
    if (hits.includes(undefined)) continue;
    const rest = topic.words.slice(0, 10).map((word) => word[0]).filter((word) => !hits.includes(word));
    topic.row.lastChild.replaceChildren(topic.named ? html("b", {}, `${topic.name} `) : "", ...hits.filter(Boolean).map((word) => html("mark", {}, `${word} `)), rest.join(" "));
    (topic.faded && !wanted.length ? faded : list).append(topic.row);
    listed.push(topic);
  }
  if (faded.children.length) list.append(filled(faded, {}, [html("summary", { class: "faint" }, say("faded", faded.children.length))]));
  byId("found").textContent = wanted.length
    ? say("found", listed.length, shown.length)
    : say("columns", hasScores ? say("npmiColumn") : "");
  byId("topics").replaceChildren(list);
  byId("topics").scrollTop = 0;
}

for (const topic of [...data.topics].sort(orders.share)) {
  const texts = topic.words.map((word) => word[0]);
  topic.folded = texts.map(fold);
  topic.row = html(
    "button",
    { type: "button" },
    ...[topic.topic, percent(topic.share), hasScores ? topic.npmi.toFixed(2) : ""].map((cell) => html("span", {}, cell)),
    html("span", { lang: "zh" }),
  );
  topic.dot = svg(
    "circle",
    { cx: 25 + 350 * topic.x, cy: 25 + 350 * topic.y, r: Math.min(24, 1 + 75 * Math.sqrt(topic.share)) },
    svg("title", {}, `${topic.topic}: ${texts.slice(0, 6).join(" ")}`),
  );
  topic.row.addEventListener("click", () => {
    history.replaceState(null, "", `#topic-${topic.topic}`);
    choose(topic);
  });
  topic.dot.addEventListener("click", () => location.assign(`#topic-${topic.topic}`));
  if (topic.shown) byId("map").append(topic.dot);
}

const curve = (column, title) =>
  lineChart([{ points: data.curve.map((point) => [point[0], point[column]]), colour: "var(--accent)" }], say("sweep"), title, 400, 160);
byId("curves").append(
  ...(data.curve.length
    ? [curve(1, say("likelihood")), curve(2, "PMI")]
    : [html("p", { class: "faint" }, say("noCurves"))]),
);
const sizes = [shown.length, data.vocabulary, data.tokens].map((number) => number.toLocaleString("en"));
byId("summary").textContent = say("summary", ...sizes, data.algorithm);
for (const option of byId("order").options) option.disabled = !hasScores && option.text.includes("PMI");
byId("search").addEventListener("input", listTopics);
byId("order").addEventListener("change", listTopics);
byId("distinctive").addEventListener("input", showWords);
byId("save").addEventListener("click", saveTable);
addEventListener("hashchange", followAddress);
byId("categories").hidden = !data.categories.length;
byId("categories").append(...data.categories.map(categoryRow));
labelMap();
showReview();
listTopics();
const firstBurst = data.trends ? showBursts() : undefined;
choose(data.topics[firstBurst?.topic ?? data.opening], firstBurst?.period);
reveal();
followAddress();
