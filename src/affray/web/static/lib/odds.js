// Chances, as bars. They arrive worked out; nothing is calculated here.
import { h } from "./dom.js";

const MOST_NAMED = 5;
const MOST_TONED = 8;
const TONES = ["good", "mixed", "bad", "plain", "quiet"];
// In letters: a column's label, and all the labels of a legend.
const COLUMN_ROOM = 4;
const LEGEND_ROOM = 35;

/** @param {Api["Bar"][]} bars */
const likely = (bars) => bars.filter((bar) => bar.chance > 0 && (bar.chance >= 0.00005 || bars.length <= 12));

/**
 * One row for each {label, chance, percent, tone}. With `fill`, the longest takes the whole width.
 * @param {Api["Bar"][]} bars
 */
export function rows(bars, fill = false) {
  const scale = fill ? Math.max(...bars.map((bar) => bar.chance)) : 1;
  return h(
    "dl.bars",
    bars.map((bar) =>
      h(
        ".bar",
        {
          key: bar.label,
          class: bar.tone,
          vars: { share: bar.chance / scale },
          title: bar.fraction?.length < 40 ? bar.fraction : null,
        },
        h("dt", bar.label),
        h("dd", h("span.track", h("i")), h("b", bar.percent)),
      ),
    ),
  );
}

/** @param {Api["Bars"]} odds */
const spread = (odds) => odds.bars.every((bar) => bar.tone === "plain");

/** @param {Api["Bars"]} odds */
export const chart = (odds) =>
  h(
    "figure.chart",
    h("figcaption", odds.title, " ", h("span.method", odds.method)),
    rows(likely(odds.bars), spread(odds)),
    odds.note && h("p.hint", odds.note),
  );

/** @param {Api["Bars"]["bars"]} bars */
function likeliest(bars) {
  const ranked = bars.filter((bar) => bar.tone !== "quiet").sort((one, other) => other.chance - one.chance);
  let room = LEGEND_ROOM;
  const fitting = ranked.filter((bar, place) => (room -= bar.label.length) >= 0 || place === 0);
  return bars.filter((bar) => fitting.includes(bar));
}

/**
 * The same in the height of two lines, to sit above the Roll button. A tap shows the small print.
 * @param {Api["Bars"]} odds
 */
export function strip(odds) {
  const bars = likely(odds.bars);
  const tallest = Math.max(...bars.map((bar) => bar.chance));
  const said = bars.map((bar) => `${bar.label}: ${bar.percent}`).join(", ");
  // A few outcomes are named with their chances, whether or not their game has given them tones.
  const toned = bars.some((bar) => !["plain", "quiet"].includes(bar.tone));
  const long = bars.length > (toned ? MOST_TONED : MOST_NAMED);
  const many = long && !toned && bars.every((bar) => bar.label.length <= COLUMN_ROOM);
  // Many outcomes in words would push the button off a phone, so all but the likeliest wait in the small print.
  const named = long && !many ? likeliest(bars) : bars;
  // Outcomes that are neither good nor bad are told apart by colours that say neither.
  const shade = (bar) =>
    bar.tone === "plain" && !toned && named.includes(bar) ? `shade-${named.indexOf(bar) % MOST_NAMED}` : bar.tone;
  const stacked = long ? bars.toSorted((one, other) => TONES.indexOf(one.tone) - TONES.indexOf(other.tone)) : bars;
  const drawn = many
    ? h(
        ".columns",
        { role: "img", "aria-label": said },
        bars.map((bar) =>
          h(
            "span",
            { vars: { share: bar.chance / tallest }, title: bar.percent },
            h("i"),
            bars.length <= 26 && bar.label,
          ),
        ),
      )
    : [
        h(
          "span.stack",
          { "aria-hidden": true },
          stacked.map((bar) => h("i", { key: bar.label, class: shade(bar), vars: { share: bar.chance } })),
        ),
        h(
          "span.legend",
          named.map((bar) => h("span", { key: bar.label, class: shade(bar) }, `${bar.label} `, h("b", bar.percent))),
          h("span.exactly", odds.method),
        ),
      ];
  const about = h("p.hint", `${odds.title}: ${odds.method} odds. ${odds.note}`);
  return many
    ? h(".strip", drawn, about)
    : h("details.strip", h("summary", drawn), named !== bars && rows(bars), about);
}
