// What open exchanges wait for: dice to roll or type in, and choices.
import { chip } from "../lib/controls.js";
import { pool, shape } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { strip } from "../lib/odds.js";
import { acting, isGm, redraw, send, store, watch } from "./store.js";

// What has been typed or picked for each prompt, kept for as long as that same prompt stands.
const answers = new Map();
let typingNext = false;

const identity = (prompt) => JSON.stringify([prompt.exchange, prompt.text, prompt.hands?.map((hand) => hand.dice), prompt.options?.map((option) => option.value)]);

export const typeDiceNext = (wanted) => (typingNext = wanted);

watch(() => {
  const standing = new Set(store.view.waiting.map(identity));
  for (const key of answers.keys()) if (!standing.has(key)) answers.delete(key);
});

function answerTo(prompt) {
  const key = identity(prompt);
  if (!answers.has(key)) {
    const typing = typingNext && prompt.mine && prompt.kind === "roll";
    answers.set(key, { typing, faces: prompt.hands?.map((hand) => hand.dice.map(() => "")), picks: prompt.default, words: "" });
    if (typing) {
      typingNext = false;
      focusFirstFace(prompt);
    }
  }
  return answers.get(key);
}

const focusFirstFace = (prompt) => queueMicrotask(() => document.querySelector(`[data-exchange="${prompt.exchange}"] .face input`)?.focus());

function faceInputs(hand, faces) {
  const input = (size, place) => {
    const wrong = faces[place] !== "" && !(/^\d+$/.test(faces[place]) && faces[place] >= 1 && faces[place] <= size);
    const oninput = ({ target }) => {
      faces[place] = target.value.trim();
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
      h("input", { "aria-label": label, "aria-invalid": wrong, inputmode: "numeric", maxlength: 2, autocomplete: "off", value: faces[place], oninput, onfocus: ({ target }) => target.select() }),
      hand.names[place] && h("small", hand.names[place]),
    );
  };
  return h(".faces", hand.dice.map(input));
}

function rollPrompt(prompt, answer) {
  const { exchange, hands, mine } = prompt;
  const typeThem = () => {
    answer.typing = true;
    redraw();
    focusFirstFace(prompt);
  };
  const typed = answer.faces.map((faces) => (answer.typing && faces.some(Boolean) ? faces.map((face) => face || "blank").join(" ") : null));
  return {
    submit: () => send({ type: "roll", exchange, faces: typed }),
    body: [
      hands.map((hand, place) =>
        h(
          ".hand",
          { key: place },
          h("span.label", hand.label),
          answer.typing && hand.mine ? faceInputs(hand, answer.faces[place]) : hand.dice.length ? pool(hand.dice) : h("span.hint", "not shown"),
        ),
      ),
      answer.typing && h("p.hint", "Type each die as it fell. Affray rolls any pool that you leave empty."),
      prompt.odds && strip(prompt.odds),
    ],
    buttons: mine && [
      !answer.typing && h("button", { key: "real", onclick: typeThem }, "Real dice"),
      h("button.primary", acting(null, { key: "go", type: "submit", "data-primary": true }), typed.some(Boolean) ? "Use these dice" : "Roll"),
    ],
  };
}

function choicePrompt(prompt, answer) {
  if (!prompt.mine) return {};
  const { exchange, options, least, most, write_in: writeIn } = prompt;
  const choose = (picks) => send({ type: "choose", exchange, picks });
  const several = most > 1;
  const flip = (value) => {
    answer.picks = answer.picks.includes(value) ? answer.picks.filter((pick) => pick !== value) : [...answer.picks, value];
    redraw();
  };
  const option = (each) => {
    if (several) return chip(each, answer.picks.includes(each.value), () => flip(each.value));
    const suggested = prompt.default.includes(each.value);
    return chip(each, null, null, acting(() => choose([each.value]), { class: suggested && "suggested", "data-primary": suggested }));
  };
  const words = answer.words.trim() ? [answer.words] : [];
  const unlisted = prompt.default.filter((pick) => !options.some((each) => each.value === pick));
  const oninput = ({ target }) => {
    answer.words = target.value;
    redraw();
  };
  const confirms = several || writeIn;
  const skips = least === 0 && !several;
  return {
    submit: () => choose(several ? [...answer.picks, ...words] : words.length ? words : null),
    body: [
      options.length > 0 && h(".chips.answers", options.map(option)),
      writeIn && h("input", { "aria-label": prompt.text, placeholder: unlisted[0] ?? (options.length ? "Or your own words" : ""), autocomplete: "off", value: answer.words, oninput }),
    ],
    buttons: [
      skips && (prompt.default.length > 0 || !confirms || words.length > 0) && h("button", acting(() => choose([]), { key: "skip" }), "Skip"),
      confirms && (several || words.length > 0 || unlisted.length > 0 || !prompt.default.length) &&
        h("button.primary", acting(null, { key: "go", type: "submit", "data-primary": true }), several || words.length || prompt.default.length ? "Confirm" : "Skip"),
    ],
  };
}

function card(prompt) {
  const { submit, body, buttons } = (prompt.kind === "roll" ? rollPrompt : choicePrompt)(prompt, answerTo(prompt));
  const unrolled = !store.view.log.some((entry) => entry.exchange === prompt.exchange && entry.events.some((event) => event.dice));
  const begun = store.view.log.find((entry) => entry.number === prompt.exchange);
  const takeBack = prompt.mine && unrolled && (isGm() || begun?.by === store.view.seat.name) && h("button.quiet", acting(() => send({ type: "undo", exchange: prompt.exchange }), { key: "back" }), "Take back");
  const theirs = isGm() && store.view.seats.find((seat) => seat.characters.includes(prompt.who));
  const unasked = prompt.private && begun?.by !== theirs?.name;
  const whose = theirs ? (unasked ? `Private, so answer for ${theirs.name}` : `For ${theirs.name}, or answer for them`) : `For ${prompt.who || "the GM"}`;
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(
    "form.prompt",
    { key: identity(prompt), class: prompt.mine ? "mine" : "theirs", "data-exchange": prompt.exchange, "aria-label": `Exchange ${prompt.exchange}: ${prompt.text}`, onsubmit },
    prompt.mine && h("p.eyebrow", whose),
    h("p.question", prompt.text),
    body,
    (takeBack || buttons) && h(".buttons", takeBack, buttons),
  );
}

export const prompts = () => [...store.view.waiting].reverse().map(card);
