// A topic's share in each period, as bars at their true places in time. A period with few posts is pale.
function timelineChart(topic, marked, height, withAxes) {
  const periods = data.trends.periods;
  const [first, last] = [periods[0], periods.at(-1)];
  const step = periods.slice(1).reduce((least, period, i) => Math.min(least, period.start - periods[i].start), Infinity);
  const [left, top, bottom] = withAxes ? [42, 8, height - 18] : [0, 0, height];
  const width = periods.length > 1 ? ((400 - left) * step) / (last.start - first.start + step) : 400 - left;
  const highest = periods.reduce((most, period) => Math.max(most, period.shares[topic]), 1e-9);
  const bars = periods.map((period) => {
    const tall = ((bottom - top) * period.shares[topic]) / highest;
    return svg(
      "rect",
      {
        class: period.name === marked ? "marked" : period.documents < 30 ? "thin" : "",
        x: left + (periods.length > 1 ? ((period.start - first.start) / step) * width : 0),
        y: bottom - tall,
        width: Math.max(0.6, 0.85 * width),
        height: tall,
      },
      svg("title", {}, say("point", period.name, percent(period.shares[topic], 1), period.documents.toLocaleString("en"))),
    );
  });
  const axes = [
    svg("text", { x: left - 5, y: top + 4, "text-anchor": "end" }, percent(highest, 1)),
    svg("text", { x: left - 5, y: bottom, "text-anchor": "end" }, "0"),
    svg("text", { x: left, y: height - 3 }, first.name),
    svg("text", { x: 400, y: height - 3, "text-anchor": "end" }, last.name),
  ];
  const chart = svg("svg", { class: "timeline", viewBox: `0 0 400 ${height}`, role: "img", "aria-label": say("timeline") });
  return filled(chart, {}, [svg("line", { class: "grid", x1: left, x2: 400, y1: bottom, y2: bottom }), ...bars, ...(withAxes ? axes : [])]);
}

function burstCard(burst) {
  const topic = data.topics[burst.topic];
  const when = burst.first === burst.last ? burst.period : `${burst.first} – ${burst.last}`;
  return html(
    "a",
    { class: "burst", href: `#topic-${burst.topic}/${burst.period}`, lang: "zh" },
    html("strong", {}, burst.headline),
    html("span", {}, topic.named ? html("b", {}, `${topic.name} `) : "", burst.words.join(" ")),
    html("span", { class: "faint" }, `${when} · ${say("burst", percent(burst.share, 1), percent(burst.usual, 1))}`),
    timelineChart(burst.topic, burst.period, 44, false),
    ...burst.documents.map((post) => html("span", { class: "quote" }, post.text)),
  );
}

// Returns the burst that comes first.
function showBursts() {
  const latest = data.trends.periods.at(-1).name;
  const rising = data.trends.bursts.filter((burst) => burst.last === latest);
  const earlier = data.trends.bursts.filter((burst) => burst.last !== latest);
  const cards = (bursts) => html("div", { class: "bursts" }, ...bursts.map(burstCard));
  byId("rising").hidden = false;
  byId("rising").append(
    html("h2", {}, say("rising", latest)),
    rising.length ? cards(rising) : html("p", { class: "faint" }, say("nothingRising")),
    ...(earlier.length ? [html("h3", {}, say("strongest")), cards(earlier)] : []),
  );
  return rising[0] ?? earlier[0];
}
