"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so nothing from a corpus is ever parsed as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A scale from the values' range to [from, to], with round ticks.
function axis(values, from, to) {
  let low = values.reduce((a, b) => Math.min(a, b));
  let high = values.reduce((a, b) => Math.max(a, b));
  if (low === high) [low, high] = [low - 1, high + 1];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 5);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(8))),
    at: (value) => from + ((value / step - first) / (last - first)) * (to - from),
  };
}

// `lines` is a list of {points: [[x, y], ...], colour}.
function lineChart(lines, xTitle, yTitle, width, height) {
  const points = lines.flatMap((line) => line.points);
  const x = axis(points.map((point) => point[0]), 48, width - 16);
  const y = axis(points.map((point) => point[1]), height - 34, 22);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yTitle} by ${xTitle}` },
    svg("text", { x: 0, y: 11 }, yTitle),
    svg("text", { x: width / 2, y: height - 3, "text-anchor": "middle" }, xTitle),
    ...x.ticks.map((tick) => svg("text", { x: x.at(tick), y: height - 18, "text-anchor": "middle" }, tick)),
    ...y.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: 48, x2: width - 16, y1: y.at(tick), y2: y.at(tick) }),
      svg("text", { x: 42, y: y.at(tick) + 4, "text-anchor": "end" }, tick),
    ]),
    ...lines.flatMap((line) => {
      const placed = line.points.map((point) => [x.at(point[0]), y.at(point[1])]);
      const [cx, cy] = placed[placed.length - 1];
      return [
        svg("polyline", { points: placed.join(" "), fill: "none", stroke: line.colour, "stroke-width": 2 }),
        svg("circle", { cx, cy, r: 3, fill: line.colour }),
      ];
    }),
  );
}
