import type { Rules } from '@steadfetch/config';
import { additionOf } from '../addition.ts';
import type { Database } from '../database/database.ts';
import { METHOD } from '../results/filter.ts';

const BATCH = 2000;

interface Marked {
  seq: number;
  url: string;
  host: string;
  method: string;
  has_key: boolean;
  session: string | null;
  unsafe: boolean;
  unsafe_step: boolean;
}

/** Marks anew which of a run's requests are unsafe to repeat, since `idempotent` may have changed in its rules. */
export async function markUnsafe(db: Database, run: number, rules: Rules): Promise<void> {
  for (let after = 0; ; ) {
    const rows = await db.rows<Marked>(
      `select seq, url, host, ${METHOD} as method, request::text ~ '[{,]"idempotency-key":' as has_key, unsafe, unsafe_step,
         (select name from steadfetch.sessions where id = u.session) as session
       from steadfetch.urls u where run = $1 and seq > $2 and ${METHOD} <> 'GET' order by seq limit ${BATCH}`,
      [run, after],
    );
    const changed = rows.flatMap(({ seq, url, host, method, has_key, session, ...old }) => {
      const headers = has_key ? { 'idempotency-key': '' } : undefined;
      const { unsafe = false, unsafe_step = false } = additionOf(
        { url, method, headers, session: session ?? undefined },
        host,
        rules,
      );
      return unsafe === old.unsafe && unsafe_step === old.unsafe_step ? [] : [`(${seq}, ${unsafe}, ${unsafe_step})`];
    });
    // A claimed URL's row belongs to its commit, and the locks keep any other from being claimed meanwhile.
    if (changed.length > 0)
      await db.script(
        `select steadfetch.lock_intake(${run}); select steadfetch.lock_ledger();
         update steadfetch.urls u set unsafe = m.unsafe, unsafe_step = m.unsafe_step
         from (values ${changed.join()}) m (seq, unsafe, unsafe_step)
         where u.run = ${run} and u.seq = m.seq and u.seq not in (select seq from steadfetch.claims where run = ${run})`,
      );
    const last = rows[BATCH - 1];
    if (!last) return;
    after = last.seq;
  }
}
