export { excerpt } from './excerpt.ts';
export { isBlank, unmet } from './expect.ts';
export { extract, select } from './extract.ts';
export { submissionOf } from './form-submission.ts';
export { type Form, formsOf } from './forms.ts';
export { garbled } from './garbled.ts';
export { loadParsers } from './libraries.ts';
export { findLinks } from './links.ts';
export { Page, type StoredBody } from './page.ts';
export { parseRobots, ROBOTS_MAX_BYTES, type Robots, robotsText } from './robots.ts';
export {
  carriesWayBack,
  isLoginBox,
  isRedirectedToSignIn,
  mayAskForPassword,
  mayLeadToSignIn,
  saysSignIn,
} from './sign-in-page.ts';
