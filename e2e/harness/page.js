// Evaluated in the VS Code page; its value is the set of readers that page.go calls.
/* global document, getComputedStyle */
(() => {
  const text = (element) => element.innerText.replace(/\s+/g, ' ').trim();
  const middle = (element) => {
    const box = element.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  };
  // Lists recycle their rows, so the document's order is not the screen's.
  const shown = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((element) => element.checkVisibility() && element.getBoundingClientRect().height > 0)
      .sort((a, b) => Math.round(middle(a).y - middle(b).y));

  return {
    texts: (selector) => shown(selector).map(text),

    // The middle of the first match with that text, alone or before a space or a "(".
    point: (selector, label) => {
      const elements = shown(selector);
      const found =
        elements.find((element) => text(element) === label) ??
        elements.find((element) => [' ', '('].some((next) => text(element).startsWith(label + next)));
      return found ? middle(found) : null;
    },

    // The middle of the first match that contains that text, or of a part of it.
    pointIn: (selector, label, part) => {
      const row = shown(selector).find((element) => text(element).includes(label));
      const found = part ? row?.querySelector(part) : row;
      const at = found?.checkVisibility() ? middle(found) : null;
      // A list also draws a row that is past its edge.
      const list = row?.closest('.monaco-list');
      return at && (!list || at.y < list.getBoundingClientRect().bottom) ? at : null;
    },

    rightEdge: (selector) => shown(selector).map((element) => ({ ...middle(element), x: element.getBoundingClientRect().right }))[0],

    attributes: (selector, name) => shown(selector).map((element) => element.getAttribute(name) ?? ''),

    // A decoration's text is drawn by a style, and so is no part of the document's.
    notes: () => {
      const numbers = shown('.part.editor .margin-view-overlays .line-numbers');
      return shown('.part.editor .view-line [class*="TextEditorDecorationType"]').flatMap((element) => {
        const { content } = getComputedStyle(element, '::after');
        const number = numbers.find((one) => Math.abs(middle(one).y - middle(element).y) < 5);
        return number && content.startsWith('"') ? `${text(number)}: ${JSON.parse(content)}` : [];
      });
    },

    // The numbers of the source lines that are level with the matches.
    lines: (selector) => {
      const numbers = shown('.part.editor .margin-view-overlays .line-numbers');
      return shown(selector).flatMap((element) =>
        numbers.filter((number) => Math.abs(middle(number).y - middle(element).y) < 5).map((number) => Number(text(number))),
      );
    },

    // Undoes the transparency of thrift.js.
    paint: () => document.documentElement.toggleAttribute('data-painted', true),

    // Replaces the palette's text in one step, so that nothing can take the focus in between.
    typeInPalette: (query) => {
      const [input] = shown('.quick-input-box input');
      input?.focus();
      // The same text again would not count as a change.
      return (input?.value === query ? ['>', query] : [query]).every((typed) => {
        input?.select();
        return input === document.activeElement && document.execCommand('insertText', false, typed);
      });
    },
  };
})();
