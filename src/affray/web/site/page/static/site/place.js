// Where the site is. Two sites on one host, under different paths, share nothing.
export const root = new URL("../../../", import.meta.url);
export const siteName = `affray${root.pathname.replaceAll("/", " ").trimEnd()}`;

/** A page's file, from the address of it or of its shell. Some hosts drop the ending. */
export const pageAt = ({ pathname }) => `${pathname.split("/").pop().replace(".html", "") || "index"}.html`;

/** The address of the shell that shows a page. */
export const shellOf = (url) => root + pageAt(url).replace("index.html", "") + url.search + url.hash;

/** SQLite's files. The others that it makes, such as the -shm, can be made again from these. */
export const FILES = ["campaigns.sqlite3", "campaigns.sqlite3-wal", "campaigns.sqlite3-journal"];

export const privateFolder = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle(siteName, { create: true });

/** While the device is passed to a player, the GM's links to that table lead to their seat, as does Back. */
export function lentTo(gm) {
  try {
    return localStorage.getItem(`${siteName}.lent.${gm}`);
  } catch {
    return null;
  }
}
export const lend = (gm, player = "") => localStorage.setItem(`${siteName}.lent.${gm}`, player);
