// A fragment that begins with `#/` or `#!` names a view of a JavaScript application. Any other is an anchor within a page.

export function withoutFragment(url: string): string {
  const mark = url.indexOf('#');
  return mark < 0 ? url : url.slice(0, mark);
}

/** Whether a URL or a reference has a fragment that names a view. */
export function namesView(url: string): boolean {
  const mark = url.indexOf('#');
  return mark >= 0 && (url[mark + 1] === '/' || url[mark + 1] === '!');
}

export const withoutAnchor = (url: string): string => (namesView(url) ? url : withoutFragment(url));
