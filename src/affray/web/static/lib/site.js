// What only the static site shows. It has a file of its own in this one's place.
/** @type {typeof import("../../site/page/static/lib/site.js").site} */
export const site = null;
