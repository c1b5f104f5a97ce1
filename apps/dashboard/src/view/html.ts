/** Markup that may be sent as it is. Only this file makes it, so all other text is escaped. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;
export type Content = Html | string | number | false | null | undefined | Content[];

/** Marks that reorder text could make one URL read as another. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === null || content === undefined) return '';
  return String(content)
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(REORDERING, '\ufffd');
}

/** A style sheet of our own, for a page that cannot link to it. */
export const styleElement = (css: string): Html => new Markup(`<style>${css}</style>`);

/** Every attribute that takes a value must be quoted. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Markup(parts.map((part, i) => part + render(values[i])).join(''));
