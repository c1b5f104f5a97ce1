// What the sites may complain of. Each bound follows from cause and effect, with no allowance in milliseconds, so a
// slow machine cannot break it: a request holds its permit from before it arrives until after it is answered.
import type { Absence } from './fleet.ts';
import { cookieOf, type Hit, PAUSE_MS, pageNumber, SESSIONS, type Site } from './sites.ts';

export interface Circumstances {
  absences: Absence[];
  /** How often Redis lost its data. */
  wipes: number;
  when(time: number): string;
}

/**
 * An absent worker's permits lapse, and it cannot take back what it was about to send. So after each absence as many
 * of its requests are excused as it can have had permits for.
 */
function accountable(site: Site, absences: Absence[]): Hit[] {
  const excused = absences.flatMap(({ worker, from }) =>
    site.hits.filter((hit) => hit.worker === worker && hit.at >= from).slice(0, site.concurrency),
  );
  return site.hits.filter((hit) => !excused.includes(hit));
}

const wasAbsent = (absences: Absence[], { worker, at }: Hit, until: number): boolean =>
  absences.some((absence) => absence.worker === worker && absence.from <= until && absence.to >= at);

const named = (hits: Hit[], { when }: Circumstances): string =>
  hits.map((hit) => `${hit.path} from ${hit.worker} at ${when(hit.at)}`).join(', ');

function* concurrency(site: Site, hits: Hit[], given: Circumstances): Generator<string> {
  for (const { at } of hits) {
    const open = hits.filter((hit) => hit.at <= at && hit.answeredAt > at && !wasAbsent(given.absences, hit, at));
    if (open.length > site.concurrency) yield `over max_concurrency of ${site.concurrency}: ${named(open, given)}`;
  }
}

/** A span's requests were admitted within it, or held a permit as it began. A wipe forgets one gap between two. */
function* rate(site: Site, hits: Hit[], given: Circumstances): Generator<string> {
  if (!site.rate) return;
  const spare = site.concurrency + 2 + given.wipes;
  for (const [i, first] of hits.entries()) {
    for (const [gaps, last] of hits.slice(i).entries()) {
      if (gaps + 1 <= (site.rate * (last.at - first.at)) / 1000 + spare) continue;
      yield `over max_rate of ${site.rate}: ${gaps + 1} requests from ${given.when(first.at)} to ${given.when(last.at)}`;
      return;
    }
  }
}

/** Until the refused worker has told the fleet, each of the other slots may send one request, which the site holds. */
function* pauses(site: Site, hits: Hit[], given: Circumstances): Generator<string> {
  for (const refused of hits.filter((hit) => hit.status === 429)) {
    const end = refused.answeredAt + PAUSE_MS;
    if (wasAbsent(given.absences, refused, end)) continue;
    const inside = hits.filter(
      (hit) => hit.at > refused.answeredAt && hit.at < end && !wasAbsent(given.absences, hit, end),
    );
    if (inside.length < site.concurrency) continue;
    yield `inside the pause that ${refused.worker} was told of at ${given.when(refused.answeredAt)}: ${named(inside, given)}`;
  }
}

function* posts(site: Site, given: Circumstances): Generator<string> {
  for (let page = 0; page < site.pages; page++) {
    const sent = site.hits.filter((hit) => hit.path === `/${page}`);
    if (sent.length > 1) yield `a POST arrived more than once: ${named(sent, given)}`;
  }
}

/** A step may come again after a crash, but never before the one ahead of it was answered, nor without its cookie. */
function* sessions(site: Site, given: Circumstances): Generator<string> {
  for (const hit of site.hits) {
    const page = pageNumber(hit.path);
    if (!(page >= SESSIONS)) continue;
    if (hit.cookie !== cookieOf(page)) yield `a step had the cookie ${hit.cookie}: ${named([hit], given)}`;
    const inTurn = site.hits.some((other) => other.path === `/${page - SESSIONS}` && other.answeredAt <= hit.at);
    if (!inTurn) yield `a step came out of turn: ${named([hit], given)}`;
  }
}

export function complaintsOf(site: Site, given: Circumstances): string[] {
  const hits = accountable(site, given.absences);
  return [
    ...concurrency(site, hits, given),
    ...rate(site, hits, given),
    ...pauses(site, hits, given),
    ...(site.role === 'posts' ? posts(site, given) : []),
    ...(site.role === 'sessions' ? sessions(site, given) : []),
  ].map((complaint) => `${site.name}: ${complaint}`);
}
