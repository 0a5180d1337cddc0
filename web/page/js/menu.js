import { iconButton, make } from "./dom.js";

/**
 * A button that opens a small panel, which is filled each time that it opens.
 * @param {string} icon
 * @param {string} name
 * @param {() => Node[]} fill
 */
export function menu(icon, name, fill) {
  const panel = make("div", { className: `panel ${icon}` });
  const opener = iconButton(icon, name, () => {
    if (opener.ariaExpanded === "true") return closeMenu();
    closeMenu();
    panel.replaceChildren(...fill());
    opener.ariaExpanded = "true";
  });
  opener.ariaExpanded = "false";
  return make("div", { className: "menu" }, opener, panel);
}

/** The button of the menu that is open. @returns {HTMLElement | null} */
export const openMenu = () => document.querySelector(".menu > [aria-expanded=true]");

export function closeMenu() {
  const opener = openMenu();
  if (!opener) return;
  if (opener.parentElement?.contains(document.activeElement)) opener.focus();
  opener.ariaExpanded = "false";
}

addEventListener("pointerdown", ({ target }) => openMenu()?.parentElement?.contains(/** @type {Node} */ (target)) || closeMenu());
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !openMenu()) return;
  event.preventDefault();
  closeMenu();
});
