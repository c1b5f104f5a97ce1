// Judges whether a run is what was asked for. It does no I/O.
import type { Bound, RunProblem } from '@steadfetch/core';
import { type Figures, shortfallOf } from './requirements.ts';

export interface RunFacts extends Figures {
  failed: number;
  skipped: number;
  not_followed: Partial<Record<Bound | 'long_chain', number>>;
  broken_chains: number;
  unread_sitemaps: number;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const goOnWith = (run: string, flag: string): string =>
  `to go on, repeat the command with --run ${run} and a larger ${flag}`;

const accepts = (run: RunFacts, code: RunProblem['code']): boolean =>
  run.require?.accept?.some((one) => one === code) === true;

const orAccept = (run: RunFacts, code: RunProblem['code']): string =>
  accepts(run, code)
    ? ''
    : `. If the site has this flaw for good, put \`require: { accept: [${code}] }\` in the policy`;

const hasEnded = ({ total, ok, failed, skipped }: RunFacts): boolean => ok + failed + skipped === total;

/** A shorter way to a link may turn up while URLs are pending, so this is judged at the end. */
function tooDeep(run: RunFacts): string | undefined {
  const { max_depth = 0, long_chain = 0 } = run.not_followed;
  if (max_depth === 0 || !hasEnded(run)) return undefined;
  const causes = [
    long_chain > 0 &&
      `a chain of next pages was ended after 10,000 pages; to go on, repeat the command with --run ${run.name} and --max-pages, or leave an endless chain out with --exclude`,
    run.options.maxDepth === undefined &&
      max_depth > long_chain &&
      `the default --max-depth of 5 left out ${counted(max_depth - long_chain, 'link')}; ${goOnWith(run.name, '--max-depth')}, or give --max-depth 5 if that is deep enough`,
  ];
  return causes.filter(Boolean).join('. Also, ') || undefined;
}

function brokenChain(run: RunFacts): string | undefined {
  const { name, broken_chains } = run;
  if (broken_chains === 0) return undefined;
  return `${counted(broken_chains, 'broken chain')}: a next page failed, so the pages after it are missing; \`steadfetch retry ${name}\` goes on from there${orAccept(run, 'broken_chain')}`;
}

function unreadSitemap(run: RunFacts): string | undefined {
  const { name, unread_sitemaps } = run;
  if (unread_sitemaps === 0) return undefined;
  return `${counted(unread_sitemaps, 'sitemap')} could not be read, so URLs are missing; to try again, repeat the command with its input and --run ${name}${orAccept(run, 'sitemap')}`;
}

function nothingFetched(run: RunFacts): string | undefined {
  if (run.total === 0 || run.ok > 0 || !hasEnded(run)) return undefined;
  const retry = run.failed > 0 ? `, and once that is mended \`steadfetch retry ${run.name}\` tries again` : '';
  return `no URL of the run is ok; \`steadfetch status ${run.name}\` gives the reasons${retry}`;
}

const CHECKS: Record<RunProblem['code'], (run: RunFacts) => string | undefined> = {
  max_depth: tooDeep,
  broken_chain: brokenChain,
  sitemap: unreadSitemap,
  nothing_fetched: nothingFetched,
  require: shortfallOf,
};

/** A run's problems, and apart from them those that its policy accepts. */
export function judgeRun(run: RunFacts): { problems: RunProblem[]; accepted: RunProblem[] } {
  const found = (Object.keys(CHECKS) as RunProblem['code'][]).flatMap((code) => {
    const message = CHECKS[code](run);
    return message === undefined ? [] : [{ code, message }];
  });
  const isAccepted = ({ code }: RunProblem): boolean => accepts(run, code);
  return { problems: found.filter((problem) => !isAccepted(problem)), accepted: found.filter(isAccepted) };
}

/** Whether a run can be believed: it is done, and has no problem. */
export const isSound = (run: RunFacts): boolean => run.state === 'done' && judgeRun(run).problems.length === 0;
