// What the table's page knows. store.js keeps it up to date.

export const store = {
  /** @type {Api["View"]} */
  view: null,
  refusal: "",
  status: "connecting",
  busy: false,
  settling: false,
  tab: "play",
  game: null,
  private: false,
  composing: false,
  advised: false,
};
