const colour = (index) => `hsl(${(212 + 137.5 * index) % 360} 62% 48%)`;
const label = (run, index) => html("span", {}, html("span", { style: `color: ${colour(index)}` }, "● "), run.name);
const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
const measures = [
  ["seconds", "seconds", 1],
  ["PMI", "pmi", 3],
  ["median PMI", "pmi_median", 3],
  ["NPMI", "npmi", 3],
  ["perplexity", "perplexity", 0],
  ["diversity", "diversity", 3],
  ["good topics", "good_topics", 0],
];

byId("runs").append(
  row("th", ["run", ...measures.map(([title]) => title)]),
  ...data.map((run, index) => row("td", [label(run, index), ...measures.map(([, key, digits]) => run[key]?.toFixed(digits) ?? "–")])),
);
const lines = data.map((run, index) => ({ points: run.curve, colour: colour(index) })).filter((line) => line.points.length);
if (lines.length) byId("plot").append(lineChart(lines, "seconds of training", "held-out NPMI", 720, 320));
const best = data.find((run) => run.recommended);
if (best) {
  const tried = data.filter((run) => "good_topics" in run).sort((a, b) => a.topics - b.topics);
  const byK = (key, title) => lineChart([{ points: tried.map((run) => [run.topics, run[key]]), colour: colour(0) }], "K", title, 400, 220);
  byId("choice").hidden = false;
  byId("recommended").textContent = `K = ${best.topics} is recommended: ${best.reason}.`;
  byId("by-k").append(byK("good_topics", "good topics"), byK("npmi", "held-out NPMI"), byK("diversity", "diversity"));
}
byId("aligned").append(
  row("th", data.map(label)),
  ...data[0].top_topics.map((_, rank) => row("td", data.map((run) => html("span", { lang: "zh" }, run.top_topics[rank].join(" "))))),
);
