// Everyone in the conflict, in two lines of a phone. Those who do not fit are counted, never dropped.
import { h } from "./dom.js";

/** The `most` who matter first: one's own, whoever acts, then the rest in order. Also how many that leaves. */
export function foremost(members, most) {
  const rank = (each) => (each.mine ? 0 : each.acting ? 1 : each.out ? 3 : 2);
  const kept =
    members.length > most ? members.toSorted((one, other) => rank(one) - rank(other)).slice(0, most) : members;
  return [members.filter((each) => kept.includes(each)), members.length - kept.length];
}

export const counted = (left) => left > 0 && h("li.left-over", { key: "others" }, `and ${left} more, under Table`);

/** Each member is {name, detail, tone, acting, mine, out}. */
export function roster(members, most = 4, ...beside) {
  const [shown, left] = foremost(members, most);
  const pill = ({ name, detail, tone, acting, out }, key) =>
    h(
      "li",
      { key, class: [tone, out && "out"].filter(Boolean).join(" "), "aria-current": acting || null },
      h("span.name", name),
      detail,
    );
  return (
    shown.length > 0 && h("ul.roster-line", { "aria-label": "Who is here" }, shown.map(pill), counted(left), beside)
  );
}
