// How pages mark what is not their content: by HTML's own elements and roles, and by the words in class names.
import { attributeOf, type Element } from '../html/tree.ts';

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const BOILERPLATE_TAGS = words('nav footer button dialog noscript');
const BOILERPLATE_ROLES = words(
  'navigation banner contentinfo search dialog alertdialog menu menubar toolbar tooltip button',
);
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDDEN_CLASS = /(^|\s)(sr-only|visually-?hidden|screen-reader-(text|only)|element-invisible)(\s|$)/i;

/** What surrounds the content on any kind of page. */
const SITE_WORDS = words(
  `ad ads adv advert adverts advertisement advertising adsense sponsor sponsored promo promotion banner
   nav navbar navigation menu breadcrumb breadcrumbs pagination pager toc sidebar footer toolbar
   share shares sharing sharedaddy newsletter subscribe subscription signup cookie cookies consent popup modal feedback`,
);
/** What surrounds a story. In a manual, the same words may name its subject. */
const STORY_WORDS = words(
  `caption captions credit credits cutline copyright gallery slideshow carousel
   byline author authors bio date dateline timestamp time published posted updated meta metadata postmeta postinfo
   tags categories topics comment comments reply related recommended recommendations trending popular teaser readmore
   disclaimer disclosure cta donate rating print`,
);

function hasWord(element: Element, attributes: string[], ...lists: ReadonlySet<string>[]): boolean {
  const names = attributes.map((name) => attributeOf(element, name) ?? '').join(' ');
  const parts = names
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return parts.some((part) => lists.some((list) => list.has(part)));
}

export const isHidden = (element: Element): boolean =>
  attributeOf(element, 'hidden') !== undefined ||
  attributeOf(element, 'aria-hidden') === 'true' ||
  HIDDEN_STYLE.test(attributeOf(element, 'style') ?? '') ||
  HIDDEN_CLASS.test(attributeOf(element, 'class') ?? '');

/** Menus, footers and controls that the page itself declares to be such. */
export const isBoilerplate = (element: Element): boolean =>
  BOILERPLATE_TAGS.has(element.tagName) || BOILERPLATE_ROLES.has(attributeOf(element, 'role') ?? '');

/** A manual makes its ids from its headings, so only the class counts. */
export const isNamedAsSiteClutter = (element: Element): boolean => hasWord(element, ['class'], SITE_WORDS);

export const isNamedAsStoryClutter = (element: Element): boolean =>
  element.tagName === 'figcaption' || hasWord(element, ['class', 'id', 'itemprop'], SITE_WORDS, STORY_WORDS);
