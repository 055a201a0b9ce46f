// The shapes that the pages make of the API's, and what lib/dom.js keeps on an element.

/** An exchange's entries as one. */
type Exchange = Api["Entry"] & { key: number; last: number; entries: Api["Entry"][] };

/** A field of a form, the server's or one that a page makes up. */
type Control = Partial<Api["Field"]>;

/** An uploaded party, and how it differs from the table's. */
type Offer = Api["Differences"] & { files: Api["Upload"][]; newcomers?: string[]; private?: boolean };

interface Window {
  /** On the static site: what the top document offers the page in its frame. */
  shell?: { connect: Function; follow: () => void };
}

interface Node {
  given?: Record<string, any>;
}

// Every selector here finds an HTML element, which the standard types cannot know.
interface ParentNode {
  querySelector<Found extends Element = HTMLElement>(selectors: `${string}${"." | "[" | ","}${string}`): Found | null;
}
