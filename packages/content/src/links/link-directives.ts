// What a page says about its links in a <meta> or in a header: a refresh, and nofollow.
import { attributeOf, type Element } from '../html/tree.ts';

const OUR_NAMES = ['robots', 'steadfetch'];
/** These directives have a value after a colon. Any other word before a colon names a robot. */
const WITH_VALUE = /^(unavailable_after|max-(snippet|image-preview|video-preview))$/;

/** The URL of a refresh such as `0; url=/en/`, read as the HTML standard says. One with no URL only reloads the page. */
export function refreshTarget(content: string): string | undefined {
  const [, quote, rest] = /^\s*[\d.]+(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(['"]?)(.*)$/is.exec(content) ?? [];
  return (quote ? rest?.split(quote, 1)[0] : rest)?.trim() || undefined;
}

const saysNofollow = (directives: string): boolean =>
  /(^|[\s,;])(nofollow|none)([\s,;]|$)/i.test(directives.replace(/:\s*\S*?(?=[\s,;]|$)/g, ''));

/** In a header, `googlebot: noindex, nofollow` is meant for that robot alone. */
function headerSaysNofollow(header: string): boolean {
  let ours = true;
  return header
    .toLowerCase()
    .split(',')
    .some((part) => {
      const [, name = '', rest = ''] = /^\s*([\w*-]+)\s*:(.*)$/s.exec(part) ?? [];
      if (!name || WITH_VALUE.test(name)) return ours && saysNofollow(part);
      ours = name === '*' || OUR_NAMES.includes(name);
      return ours && saysNofollow(rest);
    });
}

/** Whether X-Robots-Tag headers, or a `<meta name=robots>` among the elements, forbid following the page's links. */
export const forbidsFollowing = (headers: string[], elements: Element[]): boolean =>
  headers.some(headerSaysNofollow) ||
  elements.some(
    (element) =>
      element.tagName === 'meta' &&
      OUR_NAMES.includes(attributeOf(element, 'name')?.trim().toLowerCase() ?? '') &&
      saysNofollow(attributeOf(element, 'content') ?? ''),
  );
