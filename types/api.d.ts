// The API as the pages' JSDoc comments name it. scripts/check-browser makes build/openapi.d.ts from the server.
import type { components, paths } from "../build/openapi";

type Filled<Path> = Path extends `${infer Before}{${string}}${infer After}` ? `${Before}${string}${After}` : Path;
type Json<Message> = Message extends { content: { "application/json": infer Content } } ? Content : never;
type Described<Content> = unknown extends Content ? any : Content;

/** One member for each method of each route whose path starts with `Base`. */
type Routes<Base extends string> = {
  [Path in keyof paths]: {
    [Method in "get" | "put" | "post" | "patch" | "delete"]: Path extends `${Base}${infer Rest}`
      ? paths[Path][Method] extends { responses: infer Replies; requestBody?: infer Body }
        ? {
            method: Uppercase<Method>;
            path: Filled<Rest> | `${Filled<Rest>}?${string}`;
            body: [Json<Body>] extends [never] ? Blob : Json<Body>;
            reply: Replies extends { 200: infer Reply } ? Described<Json<Reply>> : null;
          }
        : never
      : never;
  }["get" | "put" | "post" | "patch" | "delete"];
}[keyof paths];

type Matching<Route, Method, Path> = Route extends { method: Method; path: infer Pattern }
  ? Path extends Pattern
    ? Route
    : never
  : never;
type Part<Route, Key extends string> = Route extends Record<Key, infer Value> ? Value : never;

declare global {
  /** A shape by its name in /openapi.json: `Api["View"]`. */
  type Api = components["schemas"];

  /** A function of `Given`, then a method, a path below `Base` and a body, that gives that route's reply. */
  type Caller<Base extends string, Given extends unknown[] = []> = <
    Method extends Part<Routes<Base>, "method">,
    Path extends Part<Extract<Routes<Base>, { method: Method }>, "path">,
  >(
    ...given: [
      ...Given,
      method: Method,
      path: Path,
      body?: Part<Matching<Routes<Base>, Method, Path>, "body">,
      patience?: number,
      signal?: AbortSignal,
    ]
  ) => Promise<Part<Matching<Routes<Base>, Method, Path>, "reply">>;
}
