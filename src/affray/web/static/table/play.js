// The Play pane: who is here, what just happened, and the one thing that this seat is asked.
// Its buttons sit in a dock below the part that scrolls, so they are always in reach and never cover a field.
import { prepareUrl } from "../lib/api.js";
import { chip } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { site } from "../lib/site.js";
import { composing, moveChips, moveCommit, moveForm, myTurn } from "./composer.js";
import { markSeen, mustBeSeen, news } from "./news.js";
import { askedOfMe, answering, asides, holdingUp, promptCard } from "./prompts.js";
import { exchanges } from "./result.js";
import { acting, asking, isGm, mayBeAdvised, narrow, token, redraw, redrawAndRefocus, store, watch } from "./store.js";
import { awaited } from "./words.js";

// A GM's first roll needs neither of these, so they are loaded when there is a use for them.
/** @type {typeof import("./others.js")} */
let others = null;
/** @type {typeof import("./advice.js")} */
let advice = null;

async function load() {
  const { seats, drafts, seat, settings } = store.view;
  const was = [others, advice];
  if (seats.length || drafts.some((draft) => draft.seat !== seat.id)) others ??= await import("./others.js");
  if (store.advised || settings.handed.length) advice ??= await import("./advice.js");
  if (was[0] !== others || was[1] !== advice) redraw();
}
watch(load);

async function toggleAdvice() {
  store.advised = !store.advised;
  await load();
  advice?.refresh();
  redraw();
}

const adviceChip = () => mayBeAdvised() && chip({ value: "Best move" }, store.advised, toggleAdvice, { class: "all" });

function waitingFor() {
  const { turns, seat, cast } = store.view;
  if (seat.role === "player" && !cast.some(({ name }) => seat.characters.includes(name))) {
    return h("p.waiting", "You have no character yet. Take one from the menu, or add your own.");
  }
  if (holdingUp().length || (seat.role !== "screen" && myTurn())) return null;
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
  const [last] = exchanges();
  const asked = holdingUp().filter(askedOfMe);
  // On a phone one thing has the screen: a question, else news not yet seen, else the next move.
  // The GM is asked something after most rolls, and so sees the result first.
  const unseen = phone && !watching && !store.composing && mustBeSeen();
  const open = unseen && isGm() ? asked.filter((prompt) => prompt.exchange === unseen.exchange) : asked;
  const question = phone && !store.composing && open.at(-1);
  const holding = unseen && !question;
  // A friend's request comes before a form that only opened by itself.
  const called = phone && !store.composing && others?.requests().length > 0;
  const form = !watching && !question && !holding && !called && composing();
  const waiting = holdingUp().filter((prompt) => !unseen || prompt === question || !askedOfMe(prompt));
  const drafted = (prompt) => !answering(prompt) && view.drafts.some((draft) => draft.exchange === prompt.exchange);
  const cards = waiting
    .filter((prompt) => prompt.mine || !drafted(prompt))
    .toReversed()
    .map((prompt) => ({ prompt, ...promptCard(prompt, prompt === question) }));
  const rolled = question && last?.exchange === question.exchange && last.events.some((event) => event.dice);
  const urgent = view.drafts.some((draft) => (isGm() ? draft.stage === "asking" : draft.exchange && draft.help.length));
  const crowded =
    phone &&
    !holding &&
    Boolean(
      form ||
      urgent ||
      (isGm() && view.drafts.some((draft) => draft.seat !== view.seat.id && draft.touched)) ||
      (question && !rolled) ||
      (!watching && last?.kind === "start" && view.drafts.length > 0),
    );
  const help = !question && !holding && !form && !asked.length && others?.helpBar();
  const dock = question
    ? cards.find(({ prompt }) => prompt === question).dock
    : holding
      ? goOn(asked.length || urgent)
      : form
        ? moveCommit()
        : help;
  const questions = (phone ? [question] : asked).map((prompt) => prompt && [prompt.exchange, prompt.text]);
  asking(JSON.stringify([questions, Boolean(holding), form, help && help.given.key]));
  return [
    h(
      ".scroll",
      { tabindex: 0, role: "group", "aria-label": "What is going on" },
      h(".glance", game.glance?.(view.board, table)),
      others?.claims(),
      news({ crowded, asking: question && !rolled && question.exchange }),
      !help && others?.requests(),
      !form && !question && waitingFor(),
      cards.map(({ card }) => card),
      !question && asides(),
      !holding &&
        others?.otherDrafts(
          Boolean(form || question),
          view.waiting.filter(answering).map((prompt) => prompt.exchange),
        ),
      isGm() &&
        !view.under_way &&
        !holding &&
        !question &&
        h("p.hint", "No conflict is under way. ", h("a", { href: prepareUrl(token) }, "Start from the shelf")),
      isGm() && !question && site?.exportOffer(view, redraw),
      advice?.pausedCard(),
      advice?.adviceCard(),
      !watching && !holding && moveChips(Boolean(form), adviceChip()),
      form && moveForm(),
      phone && !form && !question && !holding && h(".own-sheet", game.sheet?.(view.board, table)),
    ),
    dock && h(".dock", dock),
  ];
}
