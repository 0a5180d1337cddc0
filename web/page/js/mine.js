// The "My sessions" dialog: what this browser owns on the server.

import { app } from "./app.js";
import { backend } from "./backend.js";
import { showDialog } from "./dialog.js";
import { button, make } from "./dom.js";
import { reasonOf } from "./errors.js";
import { showUpload } from "./own-images.js";

/** @import { Kind } from "./backend.js" */
/** @import { Belonging } from "./types.js" */

export function showMine() {
  const body = make("div", { className: "sections" });
  const problem = make("p", { className: "problem", role: "alert" });
  /** @param {Promise<unknown>} [change] */
  const refresh = async (change) => {
    try {
      await change;
      const [sessions, uploads] = await Promise.all([backend.list("sessions"), backend.list("uploads")]);
      problem.textContent = "";
      body.replaceChildren(
        list("Sessions", "None yet. A session is kept once you change or share it.", sessions, (s) => row("sessions", s, refresh)),
        list("Images", "None yet. Drop files on the page to train on your own.", uploads, (u) => row("uploads", u, refresh)),
      );
    } catch (error) {
      problem.textContent = `${change ? "Nothing was changed" : "They cannot be listed"}: ${reasonOf(error)}.`;
    }
  };
  const footer = make(
    "footer",
    {},
    make("p", {}, "These belong to this browser, by its cookie."),
    make("a", { href: ".", className: "button" }, "New session"),
  );
  showDialog("My sessions", "mine", problem, body, footer);
  void refresh();
}

/** @param {string} title @param {string} whenEmpty @param {Belonging[]} items @param {(item: Belonging) => HTMLElement} toRow */
function list(title, whenEmpty, items, toRow) {
  return make("section", {}, make("h3", {}, title), items.length > 0 ? make("ul", {}, ...items.map(toRow)) : make("p", {}, whenEmpty));
}

/** @param {Kind} kind @param {Belonging} item @param {(change: Promise<unknown>) => Promise<void>} refresh */
function row(kind, { id, name, summary, saved, bytes }, refresh) {
  const current = id === app.state.id;
  const box = make("input", { value: name, placeholder: summary, maxLength: 80, ariaLabel: `Name of ${name}`, title: "Type to rename" });
  box.onchange = () =>
    backend.rename(kind, id, box.value).then(
      () => (id === app.value("dataset") && app.state.owner ? app.send({ type: "keep" }) : undefined), // whose answer has the new name
      (error) => refresh(Promise.reject(error)),
    );
  const remove = button("Delete", () => remove.replaceWith(confirm), { ariaLabel: `Delete ${name}` });
  /** @param {MouseEvent} event */
  const deleteNow = async ({ detail }) => {
    if (detail > 1) return; // the second click of a double one is no answer
    confirm.disabled = true;
    const deleting = backend.remove(kind, id);
    await refresh(current ? app.leave(deleting) : deleting);
    confirm.disabled = false;
  };
  const confirm = button("Delete for good", deleteNow, { className: "danger" });
  const open =
    kind === "uploads"
      ? button("Open", () => showUpload(id), { ariaLabel: `Open ${name}` })
      : make("a", { href: `?session=${id}`, className: "button", ariaLabel: `Open ${name}` }, "Open");
  const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const about = make("span", {}, `${current ? "open now" : when} · ${Math.max(0.1, bytes / 2 ** 20).toFixed(1)} MB`);
  return make("li", {}, box, about, open, remove);
}
