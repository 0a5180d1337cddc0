// The Share dialog: a link to watch this session, with its QR code, and links that start new ones.

import { app } from "./app.js";
import { backend } from "./backend.js";
import { copyButton, showDialog } from "./dialog.js";
import { make, paint } from "./dom.js";
import { experimentLink, lessonLink, sessionLink } from "./links.js";

const onThisComputer = () => /^(localhost|127\..*|\[::1\]|0\.0\.0\.0)$|\.localhost$/.test(location.hostname);

export async function showShare() {
  if (app.state.owner) void app.send({ type: "keep" });
  const { addresses, port } = await backend.addresses().catch(() => ({ addresses: [], port: Number(location.port) }));
  const here = location.origin + location.pathname;
  const homes = onThisComputer() ? addresses : [here];
  const body = make("div", { className: "sections" }, ...links(homes[0] ?? here, homes.length > 0));
  const choice = make(
    "select",
    { onchange: () => body.replaceChildren(...links(choice.value, true)) },
    ...homes.map((home) => new Option(home)),
  );
  const advice = make(
    "p",
    { className: "advice" },
    "These links work only on this computer. To open the playground to the room, start it again with ",
    make("code", {}, `playground --addr 0.0.0.0:${port}`),
    ". Your sessions are kept.",
  );
  showDialog(
    "Share",
    "share",
    ...(homes.length === 0 ? [advice] : []),
    ...(homes.length > 1 ? [make("label", { className: "check" }, "This computer's address on the room's network", choice)] : []),
    body,
  );
}

/** @param {string} home @param {boolean} reachable */
function links(home, reachable) {
  const { lesson, data } = app.state;
  const help = "Shows this training and its lesson step as they happen. Viewers can explore, and make their own copy.";
  const watch = link("Watch this session", help, sessionLink(home));
  if (reachable) watch.append(qrCode(sessionLink(home)));
  const repeats = "Starts a new session with these settings, and repeats your live edits at the same steps.";
  return [
    watch,
    ...(lesson?.in_menu ? [link("Do this lesson", "Opens this step in a new session, paused.", lessonLink(home))] : []),
    link("Run this experiment", repeats + (data.own ? " It opens only for those who have your images." : ""), experimentLink(home)),
  ];
}

/** @param {string} address */
function qrCode(address) {
  const canvas = make("canvas", {
    className: "qr",
    width: 1,
    height: 1,
    role: "img",
    ariaLabel: "The link to watch this session, as a QR code",
  });
  backend.qrCode(address).then(
    async (png) => paint(canvas, await createImageBitmap(png)),
    (error) => app.complain(error, "There is no QR code"),
  );
  return canvas;
}

/** @param {string} title @param {string} help @param {string} address */
function link(title, help, address) {
  const box = make("input", { value: address, readOnly: true, ariaLabel: title, onfocus: () => box.select() });
  return make("section", {}, make("h3", {}, title), make("p", {}, help), make("div", { className: "line" }, box, copyButton(box)));
}
