export { isBlank, unmet } from './expect.ts';
export { extract, select } from './extract/extract.ts';
export { submissionOf } from './forms/form-submission.ts';
export { type Form, formsOf } from './forms/forms.ts';
export {
  carriesWayBack,
  isLoginBox,
  isRedirectedToSignIn,
  mayAskForPassword,
  mayLeadToSignIn,
  saysSignIn,
} from './forms/sign-in-page.ts';
export { loadParsers } from './libraries.ts';
export { findLinks } from './links/links.ts';
export { type DocumentText, isDocument } from './page/document.ts';
export { excerpt } from './page/excerpt.ts';
export { garbled } from './page/garbled.ts';
export { Page, type StoredBody, type Unreadable } from './page/page.ts';
export { parseRobots, ROBOTS_MAX_BYTES, type Robots, robotsText } from './robots/robots.ts';
