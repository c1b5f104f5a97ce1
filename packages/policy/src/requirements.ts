// Judges a finished run against its policy's `require`.
import {
  type Baseline,
  type DataStatus,
  DEFAULT_MAX_DROP,
  fieldsOfPolicies,
  type Percentage,
  type Policy,
  type Requirements,
  type RunOptions,
  type RunState,
} from '@steadfetch/core';

export interface Figures extends DataStatus {
  name: string;
  state: RunState;
  policy: Policy;
  options: RunOptions;
  require: Requirements | null;
  total: number;
  ok: number;
  skipped_duplicates: number;
  rejected_rows: number;
  /** `items[]` is the number of items in the list `items`, and `items[].price` that of those which have a price. */
  item_counts: Record<string, number>;
}

/** A smaller count goes up and down by chance. */
const LEAST_COUNT = 10;
/** One cause, such as a new layout, often empties many fields. */
const NAMED_FIELDS = 5;

const numberOf = (percentage: Percentage): number => Number.parseFloat(String(percentage));
const shown = (count: number): string => count.toLocaleString('en');

/** The quotient is compared, as 64.4 * 250 is not exact. */
const percentOf = (part: number, whole: number): number =>
  whole === 0 ? 0 : Number(((100 * part) / whole).toFixed(9));

/** It is rounded down, so that a share which falls short never reads as the one that was required. */
const shownShare = (share: number): string => `${Math.floor(share * 10) / 10}%`;

function firstFew(clauses: string[]): string[] {
  const more = clauses.length - NAMED_FIELDS;
  return more > 1 ? [...clauses.slice(0, NAMED_FIELDS), `${more} more fields did likewise`] : clauses;
}

/** For each field, how many of its pages or items have a value. */
export function sharesOf({ fields, item_counts }: Figures): Map<string, { filled: number; of: number; unit: string }> {
  const shares = new Map(
    Object.entries(fields).map(([name, { filled, pages }]) => [name, { filled, of: pages, unit: 'pages' }]),
  );
  for (const [name, filled] of Object.entries(item_counts)) {
    const [list, field] = name.split('[].');
    if (field !== undefined)
      shares.set(`${list}.${field}`, { filled, of: item_counts[`${list}[]`] ?? 0, unit: 'items' });
  }
  return shares;
}

/** What later runs are measured against. The values of a list are its items. */
export function countsOf(run: Figures): Baseline {
  const values = [...sharesOf(run)].map(([name, { filled }]) => [name, run.item_counts[`${name}[]`] ?? filled]);
  return { run: run.name, ok: run.ok, values: Object.fromEntries(values) };
}

function tooFewOk(run: Figures): string[] {
  const least = numberOf(run.options.failUnder ?? run.require?.ok ?? 0);
  const urls = run.total - run.skipped_duplicates + run.rejected_rows;
  const share = percentOf(run.ok, urls);
  if (share >= least) return [];
  const source = run.options.failUnder === undefined ? 'require.ok' : '--fail-under';
  const what = run.rejected_rows > 0 ? 'URLs and rejected rows' : 'URLs';
  return [
    `${shown(run.ok)} of ${shown(urls)} ${what} are ok (${shownShare(share)}), and ${source} asks for ${least}%; \`steadfetch retry ${run.name}\` tries the failed URLs again`,
  ];
}

function underfilled(run: Figures): { name: string; clause: string }[] {
  const shares = sharesOf(run);
  return Object.entries(run.require?.filled ?? {}).flatMap(([name, percentage]) => {
    const least = numberOf(percentage);
    const { filled, of, unit } = shares.get(name) ?? { filled: 0, of: 0, unit: '' };
    const share = percentOf(filled, of);
    if (share >= least) return [];
    const found =
      of === 0
        ? `no page has the field ${name}`
        : `${name} has a value in ${shown(filled)} of ${shown(of)} ${unit} (${shownShare(share)})`;
    return [{ name, clause: `${found}, and require.filled asks for ${least}%` }];
  });
}

function tooFewFilled(run: Figures): string[] {
  const clauses = underfilled(run).map(({ clause }) => clause);
  if (clauses.length === 0) return [];
  return [
    `${firstFew(clauses).join('; ')}; if a rule is at fault, mend it with \`steadfetch extract ${run.name} --policy FILE\`, and otherwise lower the percentage`,
  ];
}

const maxDropOf = (run: Figures): number => numberOf(run.require?.max_drop ?? DEFAULT_MAX_DROP);

/** The counts that fell by more than is allowed. The one with no name is that of the ok pages. */
function fallsOf(run: Figures): { name: string | null; before: number; now: number; drop: number }[] {
  const { baseline } = run.options;
  if (!baseline) return [];
  const values = new Map(Object.entries(countsOf(run).values));
  const { mayHave } = fieldsOfPolicies(run.policy);
  // A field that the user has taken out of the policy has not fallen.
  const fields = Object.entries(baseline.values).filter(([name]) => values.has(name) || mayHave(name));
  return [
    { name: null, before: baseline.ok, now: run.ok },
    ...fields.map(([name, before]) => ({ name, before, now: values.get(name) ?? 0 })),
  ]
    .map((count) => ({ ...count, drop: percentOf(count.before - count.now, count.before) }))
    .filter(({ before, drop }) => before >= LEAST_COUNT && drop > maxDropOf(run));
}

function fallenTooFar(run: Figures): string[] {
  const { baseline } = run.options;
  const falls = fallsOf(run);
  if (!baseline || falls.length === 0) return [];
  const clauses = falls.map(
    ({ name, before, now }) =>
      `${name === null ? 'the ok pages' : `the values of ${name}`} fell from ${shown(before)} to ${shown(now)}`,
  );
  const enough = Math.ceil(Math.max(...falls.map(({ drop }) => drop)));
  return [
    `since ${baseline.run}, ${firstFew(clauses).join(', and ')}, which is more than the ${maxDropOf(run)}% that require.max_drop allows; ` +
      `if the fall is real, repeat the command once with --run ${run.name} and \`require: { max_drop: ${enough} }\` in its policy, which fetches nothing again`,
  ];
}

/** What a run's shortfall is about: its ok pages, some of its fields, or both. */
export function shortCountsOf(run: Figures): { ok: boolean; fields: string[] } {
  if (run.state !== 'done') return { ok: false, fields: [] };
  const names = [...underfilled(run), ...fallsOf(run)].map(({ name }) => name);
  return { ok: tooFewOk(run).length > 0 || names.includes(null), fields: names.filter((name) => name !== null) };
}

/** How a run falls short, with its figures and the way on. Shares mean little until it is done. */
export function shortfallOf(run: Figures): string | undefined {
  if (run.state !== 'done') return undefined;
  return [...tooFewOk(run), ...tooFewFilled(run), ...fallenTooFar(run)].join('. Also, ') || undefined;
}
