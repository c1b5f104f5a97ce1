import { domainOf } from '@steadfetch/config';
import type { Fault, Redirect, Success } from '@steadfetch/policy';
import type { PageRequest } from '@steadfetch/transport';

/** The answer is one that the policy retries, or there was none. */
const leavesDataOut = ({ remedy, treatedAs }: Fault): boolean =>
  treatedAs === null || remedy.type === 'retry' || remedy.type === 'wait';

/** What became of the fetches and XHRs that a rendered document sent to its own site. */
export class DataRequests {
  /** `more` or `scroll` has begun. */
  isPaging = false;
  readonly #site: string;
  /** By method, URL and body, so that a script's own retry mends a failure. */
  readonly #failed = new Map<string, { fault: Fault; request: string; isNeeded: boolean }>();

  constructor(documentUrl: string) {
    this.#site = domainOf(documentUrl);
  }

  /** The page is short without a response that it captures, or that lengthens its list, whatever its `expect` finds. */
  note(
    { kind, method, url, body, signal }: PageRequest,
    outcome: Success | Fault | Redirect,
    isCaptured: boolean,
  ): void {
    // A request that the end of the render cut off has not failed.
    if (kind !== 'data' || signal.aborted) return;
    if (domainOf(url.href) !== this.#site && !isCaptured) return;
    const isNeeded = isCaptured || this.isPaging;
    const key = `${method} ${url.href} ${body ?? ''}`;
    if (outcome.type === 'fault' && leavesDataOut(outcome))
      this.#failed.set(key, { fault: outcome, request: `${method} ${url.origin}${url.pathname}`, isNeeded });
    else this.#failed.delete(key);
  }

  /** The first failure that the page did not mend, as the page's own. A page that `isVouchedFor` has passed its `expect`. */
  fault(isVouchedFor: boolean): Fault | null {
    const first = [...this.#failed.values()].find(({ isNeeded }) => isNeeded || !isVouchedFor);
    if (!first) return null;
    const { fault, request, isNeeded } = first;
    const fix = isNeeded ? '' : '; if the page is whole without it, give it an expect';
    // The gate has paused the request's host, which may not be the page's, so the page waits by itself.
    const remedy = fault.remedy.type === 'wait' ? ({ type: 'retry' } as const) : fault.remedy;
    return {
      ...fault,
      remedy,
      error: `${fault.error}, for the page's data request ${request}${fix}`,
    };
  }
}
