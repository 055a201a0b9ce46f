// A move, or the picks of a choice, as this seat puts it together. After each tap the server says what the form,
// the pool and the odds now are. `values` holds only what was touched, so an Edit changes nothing else.
import { plainValue } from "../lib/controls.js";
import { guarded } from "../lib/page.js";
import { ask, redraw, store } from "./store.js";

export class Draft {
  /** @type {Api["Form"]} */
  form = null;
  problem = "";
  lost = [];
  #asking = null;
  #next = null;
  #tappedSince = false;
  #echoed = false;

  constructor({ verb = "", exchange = 0, values = {}, was = {}, chosen = false }, changed) {
    this.verb = verb;
    this.exchange = exchange;
    this.values = values;
    this.was = was;
    this.chosen = chosen;
    this.changed = changed;
  }

  get id() {
    return this.exchange ? `exchange ${this.exchange}` : store.view.seat.id;
  }

  get touched() {
    return Object.keys(this.values).length > 0;
  }

  get busy() {
    return Boolean(this.#asking);
  }

  /** Friends see the usual move of whoever's turn it is. Any other they see only when asked to help. */
  get onShow() {
    const [turn] = store.view.turns;
    return !store.private && turn?.verb === this.verb && store.view.seat.characters.includes(turn.who);
  }

  /** The pool that is on screen, unless this seat's own tap is about to change it. */
  poolShown() {
    return this.#tappedSince ? null : this.form?.pool;
  }

  toJSON() {
    const { verb, exchange, values, was, chosen } = this;
    return { verb, exchange, values, was, chosen };
  }

  field(key) {
    return this.form?.fields.find((field) => field.key === key);
  }

  plainValues() {
    const values = Object.fromEntries(
      Object.entries(this.values).map(([key, value]) => [key, plainValue(this.field(key), value)]),
    );
    return Object.keys(this.was).length ? { ...values, was: this.was } : values;
  }

  /**
   * What a control shows. Helpers' picks come from the server, on top of this seat's own.
   * @param {Api["Field"]} field
   */
  shown(field) {
    if (!(field.key in this.values)) return field.value;
    return field.helpers && !field.gm && !this.busy ? field.value : this.values[field.key];
  }

  /** @param {Api["Field"]} field */
  set(field, value, tapped) {
    if (field.helpers && !field.gm && tapped) return this.#flipHelp(field, tapped);
    // An Edit says what each field was when it was first touched, so that a change made meanwhile stands.
    const basis = /** @type {object} */ (this.field("was")?.value);
    if (basis && field.key in basis && !(field.key in this.values)) this.was[field.key] = basis[field.key];
    const anothers = basis && field.key === "who" ? Object.keys(this.was).filter((key) => key in this.values) : [];
    const lost = anothers.map((key) => `Could not keep ${this.field(key).label}: it was for ${field.value}.`);
    for (const key of anothers) delete this.values[key];
    if (field.key === "who") this.was = {};
    this.values[field.key] = value;
    this.#tapped(lost);
  }

  /** @param {Api["Field"]} field */
  #flipHelp(field, pick) {
    const own = this.values[field.key] ?? [];
    const ownerOf = (value) => field.options.find((option) => option.value === value)?.owner;
    if (/** @type {string[]} */ (field.value).includes(pick) && !own.includes(pick)) {
      return guarded(() => ask("POST", "/help", { seat: this.id, key: field.key, value: pick, on: false }))();
    }
    const others = own.filter((other) => other !== pick && !(ownerOf(pick) && ownerOf(other) === ownerOf(pick)));
    this.values[field.key] = own.includes(pick) ? others : [...others, pick];
    this.#tapped();
  }

  #tapped(lost = []) {
    this.lost = lost;
    this.#tappedSince = true;
    this.changed();
    this.refresh();
  }

  /** Catch up with the table, without disturbing what this seat may be building on another screen. */
  follow(type) {
    const own = store.view.drafts.find((each) => each.seat === this.id);
    const shown = !this.exchange && this.wasOnShow !== this.onShow;
    const look = Boolean(own || this.exchange) && !shown && !(type === "view" && this.touched);
    // Most news of drafts is only the echo of this seat's own tap.
    if (type !== "drafts") this.#queue({ look });
    else if (this.#asking) this.#echoed = true;
    else if (this.#behind()) this.#queue({ look });
  }

  #behind() {
    const own = store.view.drafts.find((each) => each.seat === this.id);
    /** @param {Api["Draft"] | Api["Form"]} each */
    const shared = (each) => JSON.stringify([each?.held, each?.asked, each?.stage, each?.roll?.hands]);
    return Boolean(own) && shared(own) !== shared(this.form);
  }

  refresh(how) {
    this.#queue(how);
    redraw();
    return this.#asking;
  }

  /** One request at a time, so that replies cannot overtake each other. */
  #queue({ look = false, ready = false } = {}) {
    this.#next = { look: look && (this.#next?.look ?? true), ready: ready || Boolean(this.#next?.ready) };
    this.#asking ??= this.#ask();
  }

  settled() {
    return this.#asking;
  }

  async #ask() {
    while (this.#next) {
      const how = this.#next;
      this.#next = null;
      this.wasOnShow = this.onShow;
      try {
        const { verb, exchange } = this;
        const form = await ask("PUT", "/draft", {
          verb,
          exchange,
          values: this.plainValues(),
          private: store.private && !exchange,
          shared: this.onShow,
          ...how,
        });
        if (!this.#next) this.#take(form);
      } catch (error) {
        if (!error.kind) throw error;
        this.problem = error.message;
      }
      if (this.#echoed && this.#behind()) this.#next ??= { look: true, ready: false };
      this.#echoed = false;
    }
    this.#asking = null;
    redraw();
  }

  /** @param {Api["Form"]} form */
  #take(form) {
    // After a reload, what was entered can be put in the server's terms only once its fields are known.
    if (!this.form && this.touched) this.#next = { look: false, ready: false };
    Object.assign(this, { form, problem: form.problem, lost: [...new Set([...this.lost, ...form.lost])] });
    this.#tappedSince = false;
    if (!form.dropped.length && !Object.keys(form.kept).length) return;
    for (const key of form.dropped) delete this.values[key];
    Object.assign(this.values, form.kept);
    this.changed();
    this.#next = { look: false, ready: false };
  }
}
