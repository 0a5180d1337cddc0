import { button, find, iconButton, make } from "./dom.js";

/** The notices, and the cover for dropped files. Nothing can lie over a modal dialog but what is inside it. */
const overlay = find(document, "#overlay", HTMLElement);

/**
 * Shows a modal dialog until it is closed, in place of any other. The element fills the window, around its box.
 * @param {string} title
 * @param {string} className of the box
 * @param {...Node} content
 */
export function showDialog(title, className, ...content) {
  closeDialog();
  const close = iconButton("close", "Close", () => dialog.close());
  const box = make("div", { className: `box ${className}` }, make("header", {}, make("h2", {}, title), close), ...content);
  const dialog = make("dialog", { ariaLabel: title }, box, overlay);
  // A click outside closes it, but not the second half of the double click that opened it.
  dialog.onmousedown = ({ target, detail }) => {
    if (target === dialog && detail < 2) dialog.close();
  };
  dialog.onclose = () => (dialog.contains(overlay) ? dialog.replaceWith(overlay) : dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
export function copyButton(box) {
  const copy = button("Copy", () => {
    box.focus();
    box.setSelectionRange(0, box.value.length);
    // Browsers offer navigator.clipboard only over HTTPS and on localhost, and a class is on neither.
    // eslint-disable-next-line baseline/use-baseline
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  return copy;
}
