// The chance to win at each setting of one knob.
import { h, svg } from "../lib/dom.js";
import { problemOf, rounded } from "./figures.js";
import { change, charted, columnsOf, figure, knobs, policies, present, turn, turned, valueOf, work } from "./work.js";

/**
 * Lengths are percentages, so the type keeps its size at any width.
 * @param {Api["Knob"]} knob
 */
function plot(knob, columns) {
  const [left, width] = [11, 89 / columns.length];
  const height = (chance) => 86 - 76 * chance;
  const at = (lengths) => Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}%`]));
  const line = (kind, chance) => svg(`line.${kind}`, at({ x1: left, x2: 100, y1: height(chance), y2: height(chance) }));
  const [now, longest] = [
    columns.findIndex(({ value }) => value === valueOf(knob)),
    Math.max(...columns.map(({ value }) => String(value).length)),
  ];
  const stride = Math.ceil((columns.length * (longest + 1.5)) / (innerWidth < 600 ? 40 : 70));
  const roomy = columns.length <= (innerWidth < 600 ? 6 : 13);
  const column = ({ value, found }, place) => {
    const [x, win] = [left + place * width, found?.outcomes?.win];
    const text = !found ? "…" : found.problem ? "n/a" : rounded(win);
    return svg(
      "g.column",
      { key: value, class: place === now ? "now" : null, onclick: () => turn(knob, value) },
      svg("title", `${value}: ${text}`),
      svg("rect.reach", at({ x, width, y: 0, height: 100 })),
      win !== undefined &&
        svg("rect.share", {
          rx: 2,
          ...at({ x: x + width * 0.12, width: width * 0.76, y: height(win) - 0.4, height: 76 * win + 0.4 }),
        }),
      (roomy || place === now) &&
        svg(
          "text.figure",
          { dy: -6, ...at({ x: x + width / 2, y: height(win ?? 0) }) },
          win === undefined ? text : rounded(win),
        ),
      (place - Math.max(now, 0)) % stride === 0 && svg("text", at({ x: x + width / 2, y: 96 }), String(value)),
    );
  };
  const target = Number.parseFloat(work.target) / 100;
  const said = columns.map(
    ({ value, found }) => `${value}: ${found?.outcomes ? rounded(found.outcomes.win) : "no figure"}`,
  );
  return svg(
    "svg.plot",
    { role: "img", "aria-label": `Chance to win by ${knob.label}. ${said.join(", ")}.` },
    [0, 0.25, 0.5, 0.75, 1].map((chance) => [
      line("rule", chance),
      svg("text.scale", { dx: -4, dy: 4, ...at({ x: left, y: height(chance) }) }, `${100 * chance}%`),
    ]),
    work.aim !== "out" && target >= 0 && target <= 1 && line("target", target),
    columns.map(column),
  );
}

export function chart() {
  const knob = charted();
  if (!knob || problemOf(present())) return null;
  const columns = columnsOf(knob).map((value) => ({
    value,
    found: figure(present(turned({ ...work.values, [knob.key]: value }))),
  }));
  const methods = [...new Set(columns.map(({ found }) => found?.method).filter(Boolean))];
  return h(
    "section.curve.card",
    { "aria-busy": columns.some(({ found }) => !found) },
    h(
      "h2",
      "If one thing changed ",
      methods.map((method) => [h("span.method", { key: method }, method), " "]),
    ),
    plot(knob, columns),
    knobs().length > 1
      ? h(
          "select",
          {
            "aria-label": "The chart runs along",
            value: knob.key,
            onchange: ({ target }) => change({ along: target.value }),
          },
          knobs().map((each) => h("option", { value: each.key }, each.label)),
        )
      : h("p.label.along", knob.label),
    h(
      "p.hint",
      policies(present()).length > 1 && "The chance to win in ordinary play. ",
      "Tap a column to choose it.",
      work.aim !== "out" && " The dashed line is your target.",
    ),
  );
}
