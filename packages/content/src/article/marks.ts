// How pages mark what is not their content: by HTML's own elements and roles, and by the words in class names.
import { attributeOf, type Element } from '../html/tree.ts';

/** What an element says about itself. These are bits, since an element may say several things. */
export const Mark = {
  /** A menu or a toolbar, by its element or its role. */
  boilerplate: 1,
  hidden: 2,
  /** Named as something that surrounds the content on any kind of page. */
  site: 4,
  /** Named as something that surrounds a story. On other pages, the same words may name the subject. */
  story: 8,
  comments: 16,
  /** Named as a list of other pages. */
  related: 32,
  aside: 64,
  main: 128,
  /** A tab or a fold, which is hidden only until it is clicked. */
  panel: 256,
  reviews: 512,
  forum: 1024,
  /** A footer or a dialog, by its element or its role. Unlike other clutter, it is never a wrapper of the content. */
  apart: 2048,
  button: 4096,
} as const;

const marking = (lists: [number, string][]): ReadonlyMap<string, number> =>
  new Map(lists.flatMap(([mark, list]) => list.split(/\s+/).map((word) => [word, mark] as const)));

const TAGS = marking([
  [Mark.boilerplate, 'nav'],
  [Mark.apart, 'footer dialog'],
  [Mark.button, 'button'],
  [Mark.hidden, 'noscript'],
  [Mark.site, 'label'],
  [Mark.story, 'figcaption time header form'],
  [Mark.aside, 'aside'],
  [Mark.main, 'main'],
]);
const ROLES = marking([
  [Mark.boilerplate, 'navigation banner search menu menubar toolbar tooltip'],
  [Mark.apart, 'contentinfo dialog alertdialog'],
  [Mark.button, 'button'],
  [Mark.aside, 'complementary'],
  [Mark.panel, 'tabpanel region'],
  [Mark.main, 'main'],
]);
const WORDS = marking([
  [
    Mark.site,
    `ad ads adv advert adverts advertisement advertising adsense sponsor sponsored promo promotion
     nav navbar navigation menu megamenu breadcrumb breadcrumbs pagination pager toc sidebar footer toolbar masthead
     share shares sharing sharedaddy social newsletter subscribe subscription signup login cookie cookies consent
     popup modal drawer dropdown tooltip feedback filter filters facet facets signature skip`,
  ],
  [
    Mark.story,
    `caption captions credit credits cutline copyright gallery slideshow carousel banner
     byline author authors bio date dateline timestamp time published posted updated meta metadata postmeta postinfo
     tags categories topics teaser readmore disclaimer disclosure cta donate rating print`,
  ],
  [Mark.panel, 'accordion faq faqs collapse collapsible tab tabs description specs specifications'],
  [Mark.forum, 'forum forums thread viewtopic showthread discussion'],
  [Mark.reviews, 'review reviews'],
  [Mark.comments, 'comment comments commentlist reply replies respond disqus'],
  [Mark.related, 'related recommended recommendations trending popular similar upsell recent'],
]);
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDDEN_CLASS = /^(sr-only|visually-?hidden|screen-reader-(text|only)|element-invisible)$/i;
/** A class that tells of a state, a topic or a style, such as `has-sidebar`, `tag-cookies` or `top-[--nav]`. */
const NOT_A_NAME = /^(has|no|with|is|tag|category)-|[:[]|-enabled/;
/** React sends a part of the page that was late in a hidden element with such an id, and then moves it into place. */
const STREAMED = /^S:[\da-f]+$/;
const SPACE = /\s+/;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;

function marksOfName(name: string): number {
  if (HIDDEN_CLASS.test(name)) return Mark.hidden;
  if (NOT_A_NAME.test(name)) return 0;
  return (name.match(WORD) ?? []).reduce((marks, word) => marks | (WORDS.get(word.toLowerCase()) ?? 0), 0);
}

/** A section's or a heading's id is made from its title, and so tells of its subject. */
const isAnchor = ({ tagName }: Element, id: string): boolean =>
  /^(section|h\d|d[lt]|a|span)$/.test(tagName) || /^([a-z]+-){3}/.test(id);

/** Reads elements' marks. A page repeats its classes many times, so each is looked at once. */
export class MarkReader {
  readonly #known = new Map<string, number>();

  of(element: Element): number {
    let marks = TAGS.get(element.tagName) ?? 0;
    for (const { name, value } of element.attrs) {
      if (name === 'class' || name === 'itemprop' || (name === 'id' && !isAnchor(element, value)))
        marks |= this.#ofNames(value);
      else if (name === 'role') marks |= ROLES.get(value) ?? 0;
      else if (name === 'hidden' || (name === 'aria-hidden' && value === 'true')) marks |= Mark.hidden;
      else if (name === 'style' && HIDDEN_STYLE.test(value)) marks |= Mark.hidden;
    }
    return marks & Mark.hidden && STREAMED.test(attributeOf(element, 'id') ?? '') ? marks & ~Mark.hidden : marks;
  }

  #ofNames(names: string): number {
    let marks = this.#known.get(names);
    if (marks === undefined) {
      marks = SPACE.test(names)
        ? names.split(SPACE).reduce((all, name) => all | this.#ofNames(name), 0)
        : marksOfName(names);
      this.#known.set(names, marks);
    }
    return marks;
  }
}
