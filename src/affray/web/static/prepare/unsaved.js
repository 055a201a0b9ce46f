// The encounters that were changed and not saved. This browser keeps each until it is shelved, started or discarded.
import { recall, remember } from "../lib/api.js";
import { desk } from "./desk.js";

export const place = () => `prepare.${desk.table?.id ?? "host"}`;

/** An earlier release kept just one, with no id. */
export const unsaved = () => [recall(`${place()}.aside`, [])].flat().map((each) => ({ id: "aside", ...each }));

const others = (id) => unsaved().filter((each) => each.id !== id);
export const discard = (id) => remember(`${place()}.aside`, others(id));
export const keep = (work) => remember(`${place()}.aside`, [work, ...others(work.id)]);
