// The GM's Private switch, which the table and Prepare share, and what it does and does not cover.
import { recall, remember } from "./api.js";

const key = (table) => `${table}.gm.private`;
export const isPrivate = (table) => Boolean(recall(key(table)));
export const keepPrivate = (table, on) => remember(key(table), on);

export const PRIVATE_BRINGING =
  "Players are not told, and new foes arrive hidden. They still see a conflict begin, with its tasks and places, and any change to the party or the rulings.";
