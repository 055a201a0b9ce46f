// Everyone in the conflict, in a few lines of a phone. Those who do not fit are counted, never dropped.
import { h } from "./dom.js";

const MOST = 8;

/** The `most` who matter first: one's own, whoever acts, enemies, then the rest in order. Also how many that leaves. */
export function foremost(members, most) {
  const rank = (each) => (each.mine ? 0 : each.acting ? 1 : each.out ? 4 : each.enemy ? 2 : 3);
  const kept =
    members.length > most ? members.toSorted((one, other) => rank(one) - rank(other)).slice(0, most) : members;
  return [members.filter((each) => kept.includes(each)), members.length - kept.length];
}

export const counted = (left) => left > 0 && h("li.left-over", { key: "others" }, `and ${left} more, under Table`);

/** Each member is {name, detail, tone, acting, mine, enemy, out}. */
export function roster(members, ...beside) {
  const [shown, left] = foremost(members, MOST);
  const pill = ({ name, detail, tone, acting, mine, out }, key) =>
    h(
      "li",
      { key, class: [tone, mine && "own", out && "out"].filter(Boolean).join(" "), "aria-current": acting || null },
      h("span.name", name),
      detail,
    );
  return (
    shown.length > 0 && h("ul.roster-line", { "aria-label": "Who is here" }, shown.map(pill), counted(left), beside)
  );
}
