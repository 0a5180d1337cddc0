// Before version 119, Firefox does not turn an element's ARIA properties into attributes.

/** All that the page may use, which the linter holds it to. */
export const ARIA = [
  "role",
  "ariaBusy",
  "ariaDisabled",
  "ariaExpanded",
  "ariaHidden",
  "ariaLabel",
  "ariaLive",
  "ariaPressed",
  "ariaValueNow",
  "ariaValueText",
];

export function reflectAria() {
  for (const property of ARIA.filter((name) => !(name in Element.prototype))) {
    const attribute = property.replace("aria", "aria-").toLowerCase();
    Object.defineProperty(Element.prototype, property, {
      get() {
        return this.getAttribute(attribute);
      },
      set(value) {
        this.setAttribute(attribute, value);
      },
    });
  }
}
