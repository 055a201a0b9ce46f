// Where the pages are, and how they reach the routes. The static site has a file of its own in this one's place.
export const onSite = false;
export const storageName = "affray";
export const pageUrl = (name) => `/${name}`;
export const isHere = (name) => location.pathname === pageUrl(name);
export const sharedUrl = () => location.href;
export const rewriteUrl = (url) => history.replaceState(null, "", url);
export const fetchApi = (path, options) => fetch(`/api${path}`, options);
export const liveChannel = () => new WebSocket(`${location.origin.replace("http", "ws")}/api/table/live`);
