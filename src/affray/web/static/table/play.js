// The Play pane: who is here, what just happened, and the one thing that this seat is asked.
// Its buttons sit in a dock below the part that scrolls, so they are always in reach and never cover a field.
import { h } from "../lib/dom.js";
import { adviceCard, adviceChip, pausedCard } from "./advice.js";
import { composing, moveChips, moveCommit, moveForm, myTurn } from "./composer.js";
import { claims, otherDrafts } from "./others.js";
import { askedOfMe, answering, promptCard } from "./prompts.js";
import { exchanges, markSeen, result, unseenResult } from "./result.js";
import { acting, isGm, narrow, prepareUrl, redrawAndRefocus, store } from "./store.js";
import { awaited } from "./words.js";

function waitingFor() {
  const { turns, waiting, seat, cast } = store.view;
  if (seat.role === "player" && !cast.some(({ name }) => seat.characters.includes(name))) {
    return h("p.waiting", "You have no character yet. Take one from the menu, or add your own.");
  }
  if (waiting.length || (seat.role !== "screen" && myTurn())) return null;
  if (store.view.drafts.some((draft) => draft.seat !== seat.id && draft.who === turns[0]?.who && draft.roll))
    return null;
  if (!turns.length) return seat.role === "player" && h("p.waiting", "Nothing for you to roll just now.");
  return h("p.waiting", { role: "status" }, `Waiting for ${awaited(turns[0].who)}.`);
}

// Its key is its own: were it redrawn into the Roll button in mid-click, the click would roll.
function goOn(asked) {
  const onclick = () => {
    if (store.busy) return;
    markSeen();
    redrawAndRefocus();
  };
  return h(
    ".commit",
    h(
      ".buttons",
      h(
        "button.primary",
        acting(onclick, { key: "seen", "data-primary": true }),
        asked ? "Continue: you are asked something" : "Continue",
      ),
    ),
  );
}

export function play(table) {
  const { view, game } = store;
  const phone = narrow();
  const watching = view.seat.role === "screen";
  const own = !watching && unseenResult();
  const [last] = exchanges();
  const asked = view.waiting.filter(askedOfMe);
  // On a phone one thing has the screen: a result not yet seen, else a question, else the next move.
  const question =
    phone && !store.composing && (own ? asked.find((prompt) => prompt.exchange === own.exchange) : asked.at(-1));
  const holding = phone && own && !store.composing;
  const form = !watching && !question && !holding && composing();
  const waiting = holding ? view.waiting.filter((prompt) => prompt === question || !askedOfMe(prompt)) : view.waiting;
  const drafted = (prompt) => !answering(prompt) && view.drafts.some((draft) => draft.exchange === prompt.exchange);
  const cards = waiting
    .filter((prompt) => prompt.mine || !drafted(prompt))
    .toReversed()
    .map((prompt) => ({ prompt, ...promptCard(prompt, prompt === question) }));
  const rolled = question && last?.exchange === question.exchange && last.events.some((event) => event.dice);
  const urgent = view.drafts.some((draft) => (isGm() ? draft.stage === "asking" : draft.exchange && draft.help.length));
  const small =
    phone &&
    Boolean(
      form ||
      holding ||
      urgent ||
      (isGm() && view.drafts.some((draft) => draft.seat !== view.seat.id && draft.touched)) ||
      (question && !rolled) ||
      (!watching && last?.kind === "start" && view.drafts.length > 0),
    );
  const dock = question
    ? cards.find(({ prompt }) => prompt === question).dock
    : holding
      ? goOn(asked.length || urgent)
      : form && moveCommit();
  return [
    h(
      ".scroll",
      { tabindex: 0, role: "group", "aria-label": "What is going on" },
      h(".glance", game.glance?.(view.board, table)),
      claims(),
      !form && !question && waitingFor(),
      own && result(own, { own: true, small: phone && !holding }),
      last &&
        last.key !== own?.key &&
        !(question && !rolled && last.exchange === question.exchange) &&
        result(last, { small }),
      cards.map(({ card }) => card),
      !holding &&
        otherDrafts(
          Boolean(form || question),
          view.waiting.filter(answering).map((prompt) => prompt.exchange),
        ),
      isGm() &&
        !view.under_way &&
        !holding &&
        !question &&
        h("p.hint", "No conflict is under way. ", h("a", { href: prepareUrl }, "Start from the shelf")),
      pausedCard(),
      adviceCard(),
      !watching && !holding && moveChips(form, adviceChip()),
      form && moveForm(),
      phone && !form && !question && !holding && h(".own-sheet", game.sheet?.(view.board, table)),
    ),
    dock && h(".dock", dock),
  ];
}
