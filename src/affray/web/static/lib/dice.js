// Dice, drawn in their own shapes.
import { h, svg } from "./dom.js";

// For each size: its outline, the facets inside it, and where its number sits.
const SHAPES = {
  4: ["M24 3 46 42H2Z", "", 30],
  6: ["M11 5h26a6 6 0 0 1 6 6v26a6 6 0 0 1-6 6H11a6 6 0 0 1-6-6V11a6 6 0 0 1 6-6Z", "", 24.5],
  8: ["M24 1 47 24 24 47 1 24Z", "M1 24h9M38 24h9", 24.5],
  10: ["M24 1 45 19v11L24 47 3 30V19Z", "M24 1 10 31l14 8 14-8ZM24 39v8M3 30l7 1M45 30l-7 1", 26],
  12: [
    "M24 2l13.5 4.4 8.4 11.5v14.2l-8.4 11.5L24 47l-13.5-3.4L2.1 32.1V17.9l8.4-11.5Z",
    "M24 9l15.2 11-5.8 18H14.6L8.8 20ZM24 9V2M39.2 20l6.7-2.1M33.4 38l4.1 5.6M14.6 38l-4.1 5.6M8.8 20l-6.7-2.1",
    26,
  ],
  20: ["M24 1l20 11.5v23L24 47 4 35.5v-23Z", "M24 9l14 24H10ZM24 9V1M38 33l6 2.5M10 33l-6 2.5M4 12.5 24 9l20 3.5", 26],
};
const ROUND = ["M24 2a22 22 0 1 1 0 44 22 22 0 0 1 0-44Z", "", 24.5];
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

/** A die that shows its size or, once rolled, its face. It is decoration: say the same in text beside it. */
export function shape(size, face = null, pips = false) {
  const [outline, facets, middle] = SHAPES[size] ?? ROUND;
  const spots = pips && size === 6;
  return svg(
    "svg.shape",
    { viewBox: "0 0 48 48", "aria-hidden": true, "data-size": size },
    svg("path.outline", { d: outline }),
    facets && svg("path.facets", { d: facets }),
    spots || face === ""
      ? (PIPS[face] ?? []).map((spot) =>
          svg("circle", { cx: 14.5 + 9.5 * (spot % 3), cy: 14.5 + 9.5 * Math.floor(spot / 3), r: 3.6 }),
        )
      : svg("text", { x: 24, y: middle }, face ?? size),
  );
}

/**
 * Rolled dice, each marked with the part that it played.
 * @param {Api["Die"][]} dice
 */
export const faces = (dice, pips) =>
  h(
    "ul.dice",
    dice.map(({ size, face, mark, note }) =>
      h(
        "li.die",
        { class: mark },
        shape(size, face, pips),
        h("span.unseen", `d${size} shows ${face}`),
        note && h("small", note),
      ),
    ),
  );

const MOST_BLANKS = 8;

/** Sizes as they are written: "d10 2d8". */
export function notation(sizes) {
  const counts = new Map();
  for (const size of sizes.toSorted((one, other) => other - one)) counts.set(size, (counts.get(size) ?? 0) + 1);
  return [...counts].map(([size, count]) => `${count > 1 || sizes.length === 1 ? count : ""}d${size}`).join(" ");
}

/** Dice that are yet to be rolled. They are blank, so that 3d6 cannot be taken for three sixes. */
export const pool = (sizes) =>
  h(
    "span.pool",
    sizes.length <= MOST_BLANKS &&
      h(
        "span.blanks",
        sizes.toSorted((one, other) => other - one).map((size) => shape(size, "")),
      ),
    h("b", notation(sizes) || "no dice"),
  );
