import { checkHooksListed, checkPolicy, nearest } from '@steadfetch/config';
import { type CrawlOptions, InputError, type Policy, RUN_OPTIONS, type UrlRecord } from '@steadfetch/core';
import { toEntry } from '@steadfetch/formats';
import { checkName } from './checks.ts';
import { readRunOptions } from './run-options.ts';

/** URLs for a run, as the HTTP API and the intake queue take them from another service. */
export interface Submission extends CrawlOptions {
  run?: string;
  urls: (string | UrlRecord)[];
  policy?: Policy;
}

export const MOST_SUBMITTED_URLS = 100_000;
const FIELDS = ['run_id', 'urls', 'policy', ...RUN_OPTIONS.map(({ field }) => field)];

/** Another service is not trusted with routes, private addresses, the environment, or hooks that the `fleet` does not list. */
export function checkSentPolicy(policy: unknown, fleet: Policy): Policy | undefined {
  if (policy == null) return undefined;
  const checked = checkPolicy(policy, { name: 'policy', untrusted: true });
  checkHooksListed(checked, fleet);
  return checked;
}

/** Throws an error that names the field. */
export function parseSubmission(value: unknown, fleet: Policy = {}): Submission {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError('expected an object such as {"run_id": "r", "urls": ["https://example.com/"]}');
  }
  const { run_id, urls, policy } = value as Record<string, unknown>;
  if (!Array.isArray(urls) || urls.length === 0)
    throw new InputError('urls: expected a list of one or more URLs or records');
  if (urls.length > MOST_SUBMITTED_URLS)
    throw new InputError(
      `urls: ${urls.length} is more than the limit of ${MOST_SUBMITTED_URLS}; send them in parts with one run_id`,
    );
  const unknown = Object.keys(value).find((key) => !FIELDS.includes(key));
  if (unknown !== undefined) {
    const meant = nearest(unknown, FIELDS);
    throw new InputError(
      `${unknown.slice(0, 100)}: unknown field; ${meant ? `did you mean "${meant}"?` : `there are ${FIELDS.join(', ')}`}`,
    );
  }
  const first = toEntry(urls[0], 'urls[0]');
  if (first.type === 'rejected' && urls.every((url) => toEntry(url, '').type === 'rejected'))
    throw new InputError(`urls[0]: ${first.why}`);
  try {
    if (run_id !== undefined) checkName(run_id);
  } catch (error) {
    throw new InputError(`run_id: ${(error as Error).message}`);
  }
  const checked = checkSentPolicy(policy, fleet);
  return {
    ...readRunOptions(value, 'field'),
    run: run_id as string | undefined,
    urls,
    policy: checked,
  };
}
