export { excerpt } from './excerpt.ts';
export { isBlank, unmet } from './expect.ts';
export { extract, select } from './extract.ts';
export { type Form, formsOf } from './forms.ts';
export { loadParsers } from './libraries.ts';
export { findLinks } from './links.ts';
export { Page, type StoredBody } from './page.ts';
export { parseRobots, productToken, ROBOTS_MAX_BYTES, type Robots, robotsText } from './robots.ts';
