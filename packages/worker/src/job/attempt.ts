import { routeNameOf } from '@steadfetch/config';
import { hostOf, type UrlJob, withoutWww } from '@steadfetch/core';
import type { Checkpoint, Descent, History } from '@steadfetch/policy';
import type { Claim, ClaimId } from '@steadfetch/store';
import type { LoadedRun } from '../process/controls.ts';
import type { Runtime } from '../process/runtime.ts';
import { Attempt, descentFromSitemap, type Scope } from '../request/attempt.ts';
import { Cookies } from '../request/cookies.ts';
import { settingsOfUrl } from '../request/file-settings.ts';
import { Session } from '../request/session.ts';

const STATUS_ONLY = { store: 'status', render: false, expect: {}, extract: {} } as const;

/** The input that a URL descends from. Its host is an input's unless only links, or another site's sitemap, have led there. */
function descentOf(url: string, claim: Claim | undefined): Descent {
  const host = hostOf(url);
  const input = claim?.seed ?? { url, request: claim?.request };
  if (input.request?.listedBy) return descentFromSitemap(host, input.request.listedBy);
  const inputHost = !claim?.linked || withoutWww(host) === withoutWww(hostOf(input.url)) ? host : null;
  return { inputHost, inputIsHttps: input.url.startsWith('https:') };
}

/** Where an operator's pause of a URL's host or route has been lifted since its first attempt, its deadline starts anew. */
function historyOf(
  { controls }: Runtime,
  run: LoadedRun,
  job: UrlJob,
  { history }: Checkpoint,
  session: Session | null,
): History {
  if (!history) return session?.state.lost ? { exit: session.state.lost, leave: true } : {};
  if (history.firstAt === undefined || !job.released) return history;
  const releasedAt = controls.clockOf(run) - (controls.now() - job.released);
  return { ...history, firstAt: Math.max(history.firstAt, releasedAt) };
}

/** An attempt at a URL of the ledger. It also holds what the ledger knew of the URL when the job began. */
export class JobAttempt extends Attempt {
  readonly job: UrlJob;
  declare readonly claim: Claim | undefined;
  readonly method: string;
  readonly checkpoint: Readonly<Checkpoint>;
  /** How many commits the claim has had. */
  step: number;

  /** `claim` is left out where the job says all that there is to know, as it does for a plain GET's first attempt. */
  constructor(
    runtime: Runtime,
    job: UrlJob,
    run: LoadedRun,
    claim: Claim | undefined,
    shared: Pick<Attempt, 'checkRobots' | 'send'>,
  ) {
    const { method = 'GET', headers, body, route } = claim?.request ?? {};
    const ofPage = settingsOfUrl(run.rules, job.url, job.url, claim);
    const settings = job.kind ? { ...ofPage, ...STATUS_ONLY } : ofPage;
    const checkpoint = claim?.checkpoint ?? {};
    // A link check is in no session. If its input's session had the run's only proxy, the check must not go direct.
    const sticky = Boolean(claim?.session || (job.kind && claim?.seed?.inSession && !run.options.proxy));
    const wanted = {
      route: routeNameOf(route, settings, sticky, run.options),
      byRecord: route !== undefined,
    };
    const session = claim?.session ? new Session(claim.session, wanted, run.rules) : null;
    // The session may not know of an unsafe request: its worker died with that on its way, or a `retry` began it afresh.
    if (session && (checkpoint.sending || checkpoint.hop?.pastUnsafe)) session.state.unsafe = true;
    const routeName = session?.routeName ?? wanted.route;
    const scope: Scope = {
      runtime,
      run,
      host: job.host,
      since: job.since,
      otherRuns: job.otherRuns,
      probe: job.probe,
      ...descentOf(job.url, claim),
      routeName,
      pinned: wanted.byRecord || (session !== null && (routeName !== 'direct' || session.state.pinned === true)),
      spend: { bytes: 0, cost: 0 },
      memory: runtime.memory.share(),
    };
    super(scope, settings, job.url, {
      history: historyOf(runtime, run, job, checkpoint, session),
      session,
      claim,
      // An attempt that waited between two redirects has been counted already.
      number: (claim?.attempts ?? 0) + (checkpoint.counted ? 0 : 1),
      earlier: claim ? claim.earlier : (job.earlier ?? null),
      headers,
      body,
      hop: checkpoint.hop ?? { url: job.url, method, count: 0 },
      cookies: session?.cookies ?? new Cookies(checkpoint.cookies),
      checkRobots: shared.checkRobots,
      send: shared.send,
      refusedAt: checkpoint.refusedAt,
      purpose: 'page',
      read: settings.store === 'status' ? 'head' : 'whole',
    });
    this.job = job;
    this.method = method;
    this.checkpoint = checkpoint;
    this.step = claim?.step ?? 0;
  }

  claimId(): ClaimId {
    const { ticket, run, seq, host, probe } = this.job;
    return { ticket, step: this.step, run, seq, host, probe, hasResponse: this.claim?.has_response || undefined };
  }
}
