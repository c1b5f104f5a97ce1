import type { Second } from '@steadfetch/policy';
import type { Database } from '../database/database.ts';
import { attemptsWhere } from '../results/evidence.ts';

/** How a host's latest attempts went. */
export interface HostSpeed {
  host: string;
  /** The mean time of an attempt. */
  seconds: number;
  /** Attempts for each URL that ended. A 429 is left out, since the rate that was learnt from it avoids the next. */
  attempts_per_url: number;
}

const SPEED_ATTEMPTS = 2000;
const HISTORY_ATTEMPTS = 50_000;

const latestAttempts = (most: number): string => `${attemptsWhere('run = $1', `order by id desc limit ${most}`)} e`;

export function hostSpeeds(db: Database, run: number): Promise<HostSpeed[]> {
  return db.rows(
    `select host, avg(duration_ms) / 1000 as seconds,
       (count(*) filter (where http_status is distinct from 429) + 1.0)
         / (count(*) filter (where decision in ('stored', 'stop', 'give_up')) + 1) as attempts_per_url
     from ${latestAttempts(SPEED_ATTEMPTS)} group by host`,
    [run],
  );
}

/**
 * The hosts' answers in each second of a run's latest attempts, by when the request was sent. A 429 counts as a refusal
 * only if its URL was stored later, since a page that always answers 429 says nothing of the host's limit.
 */
export function answersBySecond(db: Database, run: number, hosts: string[]): Promise<(Second & { host: string })[]> {
  return db.rows(
    `select host, floor((steadfetch.ms(captured_at) - duration_ms) / 1000) as at,
       count(*) filter (where http_status not in (429, 503)) as accepted,
       count(*) filter (where http_status = 429
         and (select state = 'ok' from steadfetch.urls where run = $1 and seq = e.seq)) as refused
     from ${latestAttempts(HISTORY_ATTEMPTS)} where host = any($2) and counted and http_status is not null
     group by 1, 2 order by 1, 2`,
    [run, hosts],
  );
}

/** The stored robots.txt files of these hosts that mention a Crawl-delay. */
export function robotsWithDelay(db: Database, hosts: string[]): Promise<{ host: string; rules: string }[]> {
  return db.rows(
    `select split_part(origin, '://', 2) as host, rules from steadfetch.robots
     where origin = any($1) and rules ilike '%crawl-delay%'`,
    [hosts.flatMap((host) => [`http://${host}`, `https://${host}`])],
  );
}
