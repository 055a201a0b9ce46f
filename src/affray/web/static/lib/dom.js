// Building elements, and redrawing a page in place. Text only ever goes in as text, never as markup.

const PROPERTIES = ["value", "checked"];

function fill(element, classes, props, children) {
  element.given = props;
  const names = [...classes, props.class].filter(Boolean).join(" ");
  if (names) element.setAttribute("class", names);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  for (const [name, value] of Object.entries(props)) {
    if (name === "class" || name === "key" || name === "vars" || value == null) continue;
    if (name.startsWith("on") || PROPERTIES.includes(name)) element[name] = value;
    else if (value !== false || name.startsWith("aria-")) {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
  // Through the CSSOM, since the content security policy forbids style attributes.
  for (const [name, value] of Object.entries(props.vars ?? {})) element.style.setProperty(`--${name}`, value);
  return element;
}

const builder =
  (create) =>
  (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const props = rest[0]?.constructor === Object ? rest.shift() : {};
    return fill(create(tag || "div"), classes, tag === "button" ? { type: "button", ...props } : props, rest);
  };

/** h("p.hint", {key, class, vars, onclick, ...attributes}, ...children). Falsy children but 0 are left out. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Make `parent` show `children`, keeping every element that stays, and so its focus, cursor and scroll. */
export function patch(parent, ...children) {
  reconcile(parent, [...h("div", children).childNodes]);
}

function identities(nodes) {
  const counts = new Map();
  return nodes.map((node) => {
    const name = `${node.nodeName} ${node.given?.key ?? node.classList?.[0] ?? ""}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name} ${counts.get(name)}`;
  });
}

function reconcile(parent, wanted) {
  // An element that was not built here, such as the alerts inside a dialog, is left where it is.
  const present = [...parent.childNodes].filter((node) => node.given || node.nodeType === Node.TEXT_NODE);
  const kept = new Map(identities(present).map((identity, place) => [identity, present[place]]));
  const names = identities(wanted);
  const staying = new Set(names);
  for (const [identity, node] of kept) if (!staying.has(identity)) node.remove();
  wanted.forEach((fresh, place) => {
    const node = kept.get(names[place]) ?? fresh;
    if (node !== fresh) update(node, fresh);
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function update(node, fresh) {
  if (!fresh.given) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  // Whether a <details> or a <dialog> is open is the user's business.
  const theirs = (name) => name === "open" || name === "style";
  for (const { name } of [...node.attributes]) {
    if (!theirs(name) && !fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!theirs(name) && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (node.style.cssText !== fresh.style.cssText) node.style.cssText = fresh.style.cssText;
  reconcile(node, [...fresh.childNodes]);
  for (const name of Object.keys({ ...node.given, ...fresh.given })) {
    const value = fresh.given[name];
    if (name.startsWith("on")) node[name] = value ?? null;
    else if (PROPERTIES.includes(name) && value != null && String(node[name]) !== String(value)) node[name] = value;
  }
  node.given = fresh.given;
}
