import { button, iconButton, make } from "./dom.js";

/**
 * Shows a modal dialog until it is closed, in place of any other.
 * @param {string} title
 * @param {string} className
 * @param {...Node} content
 */
export function showDialog(title, className, ...content) {
  closeDialog();
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = make("dialog", { className, ariaLabel: title }, make("header", {}, make("h2", {}, title), close), ...content);
  // A click outside closes it, but not the second half of the double click that opened it.
  dialog.onmousedown = ({ target, detail, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && detail < 2 && (x < left || x > right || y < top || y > bottom)) dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
export function copyButton(box) {
  const copy = button("Copy", async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C"; // browsers offer the clipboard only over HTTPS and on localhost
    }
  });
  return copy;
}
