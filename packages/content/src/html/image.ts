import { findElements } from './query.ts';
import { attributeOf, type Element, isElement } from './tree.ts';

/** Scripts that load images lazily keep the real address in one of these, and a placeholder in `src`. */
const LAZY_SETS = ['data-srcset', 'data-lazy-srcset'];
const LAZY_ADDRESSES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-lazyload', 'data-echo'];
/** An address may hold commas, so as in the HTML standard it ends only at white space. */
const CANDIDATE = /([^\s,]\S*)(?:(?<=,)|\s+([^,]*)|$)/g;

interface Candidate {
  address: string;
  /** Its width or its density. */
  size: number;
}

const inSets = (element: Element, names: string[]): Candidate[] =>
  names.flatMap((name) =>
    Array.from((attributeOf(element, name) ?? '').matchAll(CANDIDATE), ([, address = '', descriptor = '']) => ({
      address: address.endsWith(',') ? address.slice(0, -1) : address,
      size: Number.parseFloat(descriptor) || 1,
    })),
  );

const inAddresses = (element: Element, names: string[]): Candidate[] =>
  names.map((name) => ({ address: attributeOf(element, name)?.trim() ?? '', size: 1 }));

/** The largest image that an `<img>` offers. Of equals, a lazy one comes first. */
function largestOf(image: Element): string | undefined {
  const parent = image.parentNode;
  const isPicture = image.tagName === 'img' && parent && isElement(parent) && parent.tagName === 'picture';
  const sources = isPicture ? findElements(parent, ({ tagName }) => tagName === 'source', 20) : [];
  return [
    ...inSets(image, LAZY_SETS),
    ...inAddresses(image, LAZY_ADDRESSES),
    ...sources.flatMap((source) => inSets(source, LAZY_SETS)),
    ...inSets(image, ['srcset']),
    ...inAddresses(image, ['src', 'data-bg']),
    ...sources.flatMap((source) => inSets(source, ['srcset'])),
  ]
    .filter(({ address }) => !/^(data:|about:|blob:|#|$)/i.test(address))
    .reduce<Candidate | undefined>((best, next) => (best && best.size >= next.size ? best : next), undefined)?.address;
}

/** The address, as it is written, of an element's image: its own, the first within it, or its background. */
export function imageOf(element: Element): string | undefined {
  const [inner] = findElements(element, (image) => image.tagName === 'img' && largestOf(image) !== undefined, 1);
  const background = /url\(\s*["']?(?!data:)([^"'()\s]+)/.exec(attributeOf(element, 'style') ?? '')?.[1];
  return largestOf(element) ?? (inner && largestOf(inner)) ?? background;
}
