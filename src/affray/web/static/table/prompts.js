// What open exchanges wait for: dice to roll or type in, and choices.
import { chip } from "../lib/controls.js";
import { pool, shape } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { strip } from "../lib/odds.js";
import { warn } from "../lib/page.js";
import { Draft } from "./draft.js";
import { commit, fields } from "./form.js";
import { interrupt } from "./news.js";
import { acting, isGm, keep, kept, narrow, redraw, send, store, watch } from "./store.js";
import { awaited, playerOf, spoken } from "./words.js";

// What has been entered for each exchange. Picks and faces last as long as their question, and words until they are sent.
let answers = null;
let typingNext = false;
// Those that are being answered in the fold stay there, or the first letter would move them.
let unfolded = new Set();

/** @param {Api["Prompt"]} prompt */
const identity = (prompt) => JSON.stringify([prompt.text, prompt.hands?.map((hand) => hand.dice)]);
const save = () => keep("answers", [...answers]);
/** @param {Api["Prompt"]} prompt */
const opening = (prompt) => store.view.log.find((entry) => entry.number === prompt.exchange);
/** @param {Api["Prompt"]} prompt */
const builtLikeAPool = (prompt) => prompt.mine && prompt.most > 1 && !prompt.write_in;

export const holdingUp = () => store.view.waiting.filter((prompt) => !prompt.aside);

export const typeDiceNext = (wanted) => (typingNext = wanted);

/**
 * The GM may answer anything, but is asked only what no player is.
 * @param {Api["Prompt"]} prompt
 */
export function askedOfMe(prompt) {
  const player = isGm() && playerOf(prompt.who);
  if (!prompt.mine || !player) return prompt.mine;
  const untold = prompt.private && opening(prompt)?.by !== player;
  return untold || answers.get(prompt.exchange).typing;
}

/** @param {Api["Prompt"]} prompt */
export const answering = (prompt) => askedOfMe(prompt) || (prompt.mine && answers.get(prompt.exchange).forThem);

watch((type) => {
  answers ??= new Map(kept("answers") ?? []);
  const { waiting } = store.view;
  for (const [exchange, { words, sent }] of answers) {
    if (waiting.some((prompt) => prompt.exchange === exchange)) continue;
    answers.delete(exchange);
    if (words.trim() && !sent) warn(`That question was settled while you wrote. You had written: ${words}`);
  }
  for (const prompt of waiting) follow(prompt, type);
  save();
});

/** @param {Api["Prompt"]} prompt */
function follow(prompt, type) {
  let answer = answers.get(prompt.exchange);
  if (answer?.to !== identity(prompt)) {
    // Whoever threw real dice is asked for the next ones too, as when a die explodes.
    const typing = (typingNext || Boolean(answer?.typing)) && prompt.mine && prompt.kind === "roll";
    const words = answer && !answer.sent ? answer.words : "";
    answer = {
      to: identity(prompt),
      typing,
      faces: prompt.hands?.map((hand) => hand.dice.map(() => "")),
      picks: prompt.default,
      words,
      forThem: answer?.forThem,
    };
    answers.set(prompt.exchange, answer);
    if (typing) {
      typingNext = false;
      focusFirstFace(prompt);
    }
    if (askedOfMe(prompt) && !prompt.aside) {
      if (!isGm() && !typing) interrupt();
      else if (!document.activeElement.matches(".composer :is(input, textarea)")) store.composing = false;
    }
  }
  if (!builtLikeAPool(prompt) || !answering(prompt)) return;
  if (!(answer.draft instanceof Draft)) answer.draft = new Draft({ ...answer.draft, exchange: prompt.exchange }, save);
  answer.draft.follow(answer.draft.form ? type : "view");
}

/** @param {Api["Prompt"]} prompt */
const focusFirstFace = (prompt) =>
  queueMicrotask(() => document.querySelector(`[data-exchange="${prompt.exchange}"] .face input`)?.focus());

/** @param {Api["Hand"]} hand */
function faceInputs(hand, faces) {
  const input = (size, place) => {
    const wrong = faces[place] !== "" && !(/^\d+$/.test(faces[place]) && faces[place] >= 1 && faces[place] <= size);
    const oninput = ({ target }) => {
      faces[place] = target.value.trim();
      save();
      // Move on as soon as no further digit could follow.
      const all = [...target.form.querySelectorAll(".face input")];
      if (target.value >= 1 && target.value <= size && target.value * 10 > size) all[all.indexOf(target) + 1]?.focus();
      redraw();
    };
    const label = `${hand.label}, die ${place + 1}, d${size}${hand.names[place] ? `, ${hand.names[place]}` : ""}`;
    return h(
      "label.face",
      { key: place },
      shape(size),
      h("input", {
        "aria-label": label,
        "aria-invalid": wrong,
        inputmode: "numeric",
        maxlength: Math.max(2, String(size).length),
        autocomplete: "off",
        value: faces[place],
        oninput,
        onfocus: ({ target }) => target.select(),
      }),
      hand.names[place] && h("small", hand.names[place]),
    );
  };
  return h(".faces", hand.dice.map(input));
}

/** @param {Api["Prompt"]} prompt */
function rollPrompt(prompt, answer, id) {
  const { exchange, hands } = prompt;
  const typeThem = () => {
    answer.typing = true;
    redraw();
    focusFirstFace(prompt);
  };
  const typed = answer.faces.map((faces) =>
    answer.typing && faces.some(Boolean) ? faces.map((face) => face || "blank").join(" ") : null,
  );
  return {
    submit: () => send({ type: "roll", exchange, faces: typed }),
    body: [
      hands.map((hand, place) =>
        h(
          ".hand",
          { key: place },
          h("span.label", hand.label),
          answer.typing && hand.mine
            ? faceInputs(hand, answer.faces[place])
            : hand.dice.length
              ? pool(hand.dice)
              : h("span.hint", "not shown"),
        ),
      ),
      answer.typing && h("p.hint", "Type each die as it fell. Affray rolls any pool that you leave empty."),
      prompt.odds && strip(prompt.odds),
    ],
    buttons: [
      !answer.typing && h("button", { key: "real", onclick: typeThem }, "Real dice"),
      h(
        "button.primary",
        acting(null, { key: "go", type: "submit", form: id, "data-primary": true }),
        typed.some(Boolean) ? "Use these dice" : "Roll",
      ),
    ],
  };
}

/**
 * A defence is built and rolled as an attack is.
 * @param {Api["Prompt"]} prompt
 */
function poolPrompt(prompt, { draft }, id) {
  const { exchange } = prompt;
  const submit = async (roll = true) => {
    const pool = draft.poolShown();
    await draft.settled();
    const { form } = draft;
    if (!form || draft.problem) return;
    const own = { picks: draft.field("picks")?.value ?? [], ...draft.values };
    const choose = { type: "choose", exchange, picks: [...own.picks, ...(own.help ?? [])], pool: pool ?? form.pool };
    const rolls = form.roll?.mine;
    typeDiceNext(rolls && !roll);
    if (!(await send(rolls && roll ? [choose, { type: "roll", exchange }] : choose, form.revision)))
      typeDiceNext(false);
  };
  return { submit, body: fields(draft), bar: commit(draft, { id, title: "Confirm", submit }) };
}

/** @param {Api["Prompt"]} prompt */
function choicePrompt(prompt, answer, id) {
  const { exchange, options, least, most, write_in: writeIn, aside } = prompt;
  const choose = async (picks) => {
    // Or the focus would pass to the main button, and a second Enter would roll.
    if (aside) document.querySelector(".scroll").focus({ preventScroll: true });
    answer.sent = true;
    answer.sent = await send({ type: "choose", exchange, picks });
    // The next question may read just like this one.
    if (answer.sent) Object.assign(answer, { words: "", sent: false });
    save();
  };
  const several = most > 1;
  const flip = (value) => {
    answer.picks = answer.picks.includes(value)
      ? answer.picks.filter((pick) => pick !== value)
      : [...answer.picks, value];
    redraw();
  };
  const option = (each) => {
    if (several) return chip(each, answer.picks.includes(each.value), () => flip(each.value));
    const suggested = prompt.default.includes(each.value);
    return chip(
      each,
      null,
      null,
      acting(() => choose([each.value]), { class: suggested && "suggested", "data-primary": suggested && !aside }),
    );
  };
  const words = answer.words.trim() ? [answer.words] : [];
  const unlisted = prompt.default.filter((pick) => !options.some((each) => each.value === pick));
  const oninput = ({ target }) => {
    answer.words = target.value;
    save();
    redraw();
  };
  const confirms = several || writeIn;
  const skips = least === 0 && !several;
  return {
    submit: () => choose(several ? [...answer.picks, ...words] : words.length ? words : null),
    body: [
      options.length > 0 && h(".chips.answers", options.map(option)),
      writeIn &&
        h("input", {
          "aria-label": prompt.text,
          placeholder: unlisted[0] ?? (options.length ? "Or your own words" : ""),
          autocomplete: "off",
          value: answer.words,
          oninput,
        }),
    ],
    buttons: [
      skips &&
        (prompt.default.length > 0 || !confirms || words.length > 0) &&
        h(
          "button",
          acting(() => choose([]), { key: "skip" }),
          "Skip",
        ),
      confirms &&
        (several || words.length > 0 || unlisted.length > 0 || !prompt.default.length) &&
        h(
          aside ? "button" : "button.primary",
          acting(null, { key: "go", type: "submit", form: id, "data-primary": !aside }),
          several || words.length || prompt.default.length ? "Confirm" : "Skip",
        ),
    ],
  };
}

/** @param {Api["Prompt"]} prompt */
function waitingCard(prompt, answer) {
  const answerForThem = () => {
    answer.forThem = true;
    follow(prompt, "view");
    redraw();
  };
  const waitingFor = `Waiting for ${awaited(prompt.who).replace(/, who .*/s, "$&,")} to ${prompt.kind === "roll" ? "roll" : "decide"}.`;
  return h(
    ".prompt.theirs",
    { key: prompt.exchange, "data-exchange": prompt.exchange },
    h(
      ".row.spread",
      h("p.question", prompt.aside ? `For ${awaited(prompt.who)}, in their own time.` : waitingFor),
      prompt.mine && h("button.shortcut", { onclick: answerForThem }, "Answer for them"),
    ),
    (prompt.mine || prompt.kind === "roll") && h("p.hint", spoken(prompt.text)),
    prompt.odds && strip(prompt.odds),
  );
}

/**
 * The `card` and, if its buttons are to be `docked`, the `dock`.
 * @param {Api["Prompt"]} prompt
 */
export function promptCard(prompt, docked) {
  const answer = answers.get(prompt.exchange);
  if (!answering(prompt)) return { card: waitingCard(prompt, answer) };
  const id = `exchange-${prompt.exchange}`;
  const { submit, body, buttons, bar } = (
    prompt.kind === "roll" ? rollPrompt : builtLikeAPool(prompt) ? poolPrompt : choicePrompt
  )(prompt, answer, id);
  const unrolled = !store.view.log.some(
    (entry) => entry.exchange === prompt.exchange && entry.events.some((event) => event.dice),
  );
  const takeBack =
    unrolled &&
    !prompt.aside &&
    (isGm() || opening(prompt)?.by === store.view.seat.name) &&
    h(
      "button.quiet",
      acting(() => send({ type: "undo", exchange: prompt.exchange }), { key: "back" }),
      "Take back",
    );
  const player = isGm() && playerOf(prompt.who);
  const whose = player ? `For ${prompt.who}, in place of ${player}` : `For ${prompt.who || "the GM"}`;
  const from = opening(prompt)?.events.find((event) => event.kind === "action");
  const actions = bar ?? ([takeBack, buttons].flat().some(Boolean) && h(".commit", h(".buttons", takeBack, buttons)));
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const card = h(
    "form.prompt.mine",
    {
      key: id,
      id,
      class: bar ? "building" : prompt.aside && "aside",
      "data-exchange": prompt.exchange,
      "aria-label": spoken(prompt.text),
      "aria-busy": Boolean(answer.draft?.busy),
      onsubmit,
    },
    prompt.aside
      ? h("p.hint.from", `From #${prompt.exchange}`, from && `: ${spoken(from.text)}`)
      : (isGm() || store.view.seat.characters.length > 1 || prompt.private) &&
          h("p.eyebrow", whose, prompt.private && ", in private"),
    h("p.question", spoken(prompt.text)),
    body,
    !docked && actions,
  );
  return { card, dock: docked && actions };
}

/** Questions that play does not wait for. The latest is open, and the others are one tap away. */
export function asides() {
  const mine = store.view.waiting.filter((prompt) => prompt.aside && prompt.mine).toReversed();
  const focused = document.activeElement.closest(".prompt.aside")?.getAttribute("data-exchange");
  const writing = (prompt) => answers.get(prompt.exchange).words || String(prompt.exchange) === focused;
  const fresh = narrow() ? store.view.log.at(-1)?.exchange : mine[0]?.exchange;
  const open = mine.filter((prompt) => prompt.exchange === fresh || writing(prompt));
  const later = mine.filter((prompt) => !open.includes(prompt) || unfolded.has(prompt.exchange));
  const card = (prompt) => promptCard(prompt, false).card;
  const ontoggle = ({ target }) => (unfolded = new Set(target.open ? later.map(({ exchange }) => exchange) : []));
  return [
    open.filter((prompt) => !later.includes(prompt)).map(card),
    later.length > 0 &&
      h(
        "details.later",
        { key: "later", ontoggle },
        h("summary", `${later.length} to name, when you like`),
        later.map(card),
      ),
  ];
}

/** Take up advised picks. Those that are a friend's to give are asked for. */
export function adopt(prompt, picks) {
  const { draft } = answers.get(prompt.exchange);
  const helps = (pick) => draft?.field("help")?.options.some((option) => option.value === pick);
  if (!picks.some(helps)) return false;
  Object.assign(draft.values, { picks: picks.filter((pick) => !helps(pick)), help: picks.filter(helps) });
  draft.refresh();
  return true;
}
