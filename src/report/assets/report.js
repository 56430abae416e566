const hasScores = "pmi" in data.topics[0];
const percent = (share) => `${(100 * share).toFixed(2)}%`;
const fold = (text) => text.normalize("NFKC").toLowerCase();
const orders = {
  share: (a, b) => b.share - a.share,
  pmi: (a, b) => b.pmi - a.pmi,
  weakest: (a, b) => a.pmi - b.pmi,
  topic: (a, b) => a.topic - b.topic,
};
let chosen = null;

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

function showDocuments() {
  const quotes = chosen.documents.map(({ share, id, text }) =>
    html("blockquote", { lang: "zh" }, text, html("span", { class: "faint" }, `${id} · ${percent(share)} in this topic`)),
  );
  const reason = hasScores ? "No document has this as its largest topic." : "Give `adlda report` a corpus to see documents and PMI.";
  byId("documents").replaceChildren(...(quotes.length ? quotes : [html("p", { class: "faint" }, reason)]));
}

function choose(topic) {
  for (const each of chosen ? [chosen, topic] : [topic]) {
    each.row.setAttribute("aria-current", each === topic);
    each.dot.classList.toggle("chosen", each === topic);
  }
  chosen = topic;
  byId("title").textContent = `Topic ${topic.topic}`;
  byId("scores").textContent =
    `${percent(topic.share)} of all tokens` + (hasScores ? ` · PMI ${topic.pmi.toFixed(2)} · NPMI ${topic.npmi.toFixed(3)}` : "");
  showWords();
  showDocuments();
}

function listTopics() {
  const wanted = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const list = document.createDocumentFragment();
  for (const topic of [...data.topics].sort(orders[byId("order").value])) {
    const hits = wanted.map((part) => topic.folded.findIndex((word) => word.includes(part)));
    topic.dot.classList.toggle("dimmed", hits.includes(-1));
    if (hits.includes(-1)) continue;
    const rest = topic.words.slice(0, 10).filter((_, index) => !hits.includes(index));
    topic.row.lastChild.replaceChildren(
      ...hits.map((index) => html("mark", {}, `${topic.words[index][0]} `)),
      rest.map((word) => word[0]).join(" "),
    );
    list.append(topic.row);
  }
  byId("found").textContent = wanted.length
    ? `${list.childElementCount} of ${data.topics.length} topics have this among their leading words`
    : `Number, share, ${hasScores ? "PMI, " : ""}likeliest words`;
  byId("topics").replaceChildren(list);
  byId("topics").scrollTop = 0;
}

for (const topic of [...data.topics].sort(orders.share)) {
  const texts = topic.words.map((word) => word[0]);
  topic.folded = texts.map(fold);
  topic.row = html(
    "button",
    { type: "button" },
    ...[topic.topic, percent(topic.share), hasScores ? topic.pmi.toFixed(2) : ""].map((cell) => html("span", {}, cell)),
    html("span", { lang: "zh" }),
  );
  topic.dot = svg(
    "circle",
    { cx: 25 + 350 * topic.x, cy: 25 + 350 * topic.y, r: Math.min(24, 1 + 75 * Math.sqrt(topic.share)) },
    svg("title", {}, `${topic.topic}: ${texts.slice(0, 6).join(" ")}`),
  );
  topic.row.addEventListener("click", () => choose(topic));
  topic.dot.addEventListener("click", () => {
    choose(topic);
    if (topic.row.isConnected) byId("topics").scrollTop = topic.row.offsetTop - byId("topics").offsetTop;
    byId("title").scrollIntoView({ block: "nearest" });
  });
  byId("map").append(topic.dot);
}

const curve = (column, title) =>
  lineChart([{ points: data.curve.map((point) => [point[0], point[column]]), colour: "var(--accent)" }], "sweep", title, 400, 160);
byId("curves").append(
  ...(data.curve.length
    ? [curve(1, "log-likelihood per token"), curve(2, "PMI")]
    : [html("p", { class: "faint" }, "The curves need the metrics.jsonl of the model's run.")]),
);
byId("summary").textContent =
  `${data.topics.length.toLocaleString("en")} topics · ${data.vocabulary.toLocaleString("en")} words · ` +
  `${data.tokens.toLocaleString("en")} tokens · ${data.algorithm}`;
for (const option of byId("order").options) option.disabled = !hasScores && option.text.includes("PMI");
byId("search").addEventListener("input", listTopics);
byId("order").addEventListener("change", listTopics);
byId("distinctive").addEventListener("input", showWords);
listTopics();
choose([...data.topics].sort(orders.share)[0]);
