/** Browsers' products, which crawlers put in their User-Agent too. A crawler's own name comes before them. */
const BROWSER = /^(mozilla|applewebkit|gecko|chrome|chromium|safari|firefox|version|mobile|edg|opr)$/;
const URL_OR_EMAIL = /:\/\/|@|^\+|^www\./;
/** Inside brackets, a word with no version is usually a platform, such as `Linux`. */
const CRAWLER = /bot|crawler|spider/;

/**
 * The names by which robots.txt may know a client, in lower case and the most specific first. For
 * `Mozilla/5.0 (compatible; AcmeBot/1.0)` they are `acmebot` and `mozilla`.
 */
export function productTokens(userAgent: string): string[] {
  const tokens: string[] = [];
  let [inComment, previous] = [false, ''];
  for (const word of userAgent.toLowerCase().match(/[()]|[^\s();,]+/g) ?? []) {
    if (word === '(' || word === ')') inComment = word === '(';
    const [name] = URL_OR_EMAIL.test(word) ? [] : (/^[\w-]+/.exec(word) ?? []);
    const isProduct = !inComment || word.includes('/') || previous === 'compatible' || CRAWLER.test(word);
    if (name && isProduct) tokens.push(name);
    previous = word;
  }
  return tokens.sort((a, b) => Number(BROWSER.test(a)) - Number(BROWSER.test(b)));
}
