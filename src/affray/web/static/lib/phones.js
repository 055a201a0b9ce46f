// The host's switch that opens the tables to the home network.
import { call } from "./api.js";
import { chip, toggle } from "./controls.js";
import { h } from "./dom.js";
import { guarded } from "./page.js";

/**
 * `changed` gets the network as it then stands, also when the switch was refused.
 * @param {Api["Reach"]} network
 */
export function phonesSwitch(host, network, changed) {
  const put = guarded(async (on, address = "") => {
    try {
      network = await call(host, "PUT", "/network", { on, address });
    } finally {
      await changed(network);
    }
  });
  const others = network.on && !network.fixed && network.addresses.length > 1;
  return h(
    ".phones",
    !network.fixed && toggle("Let phones join", network.on, put),
    h(
      "p.hint",
      network.on
        ? ["Phones reach the tables at ", h("b", network.url), "."]
        : "Off: only this computer can reach the tables.",
    ),
    others &&
      h(
        ".chips",
        network.addresses.map((address) =>
          chip({ value: address }, address === network.address, () => put(true, address)),
        ),
      ),
  );
}
