// The time of day that goes with a date.
import { dayPeriodsOf, folded } from './locales.ts';

/** A time as it is written, with the text on each side of it. */
export interface Clock {
  parts: Record<string, string | undefined>;
  before: string;
  after: string;
}

const CLOCK =
  /(?<![\d:+])(?<hour>\d\d?)(?:(?::| ?h ?|[時时시] ?|\.(?=\d\d ?(?:[ap]\.?m\b|uhr))|(?<=(?:\d,|klo|kl\.|pukul) \d\d?)\.(?=\d\d$))(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?(?![\d:])|(?= ?(?:[ap]\.?m\b|uhr\b)))/i;
const HALF = /^ ?([ap])\.? ?m\b\.?/i;
const OFFSET = /^ ?(?:(?:GMT|UTC) ?([-+])(\d\d?)|([-+])(\d\d))(?::?(\d\d))?(?![\d:])/;
/** Hours ahead of UTC. Names that several zones share, such as CST, IST and BST, are not here. */
// biome-ignore format: one line for each part of the world
const ZONES: Record<string, number> = {
  Z: 0, UT: 0, UTC: 0, GMT: 0,
  EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7,
  WET: 0, WEST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, MSK: 3,
  JST: 9, KST: 9, HKT: 8, SGT: 8, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13,
};

/** Takes the first time out of a text, so that its digits are not read as the date's. */
export function takeTime(text: string): { clock: Clock | null; rest: string } {
  const found = CLOCK.exec(text);
  if (!found?.groups) return { clock: null, rest: text };
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const rest = `${before} ${after
    .replace(HALF, '')
    .replace(OFFSET, '')
    .replace(/^ [A-Z]{2,4}T\b|^ (UTC|GMT)\b/, '')}`;
  return { clock: { parts: found.groups, before, after }, rest };
}

function halfOf({ before, after }: Clock, locale: string | null): 'am' | 'pm' | undefined {
  const english = (HALF.exec(after) ?? /\b([AP])M ?$/.exec(before))?.[1]?.toLowerCase();
  if (english) return english === 'a' ? 'am' : 'pm';
  if (!locale) return undefined;
  const [left, right] = [folded(before).trimEnd(), folded(after).trim()];
  return (['am', 'pm'] as const).find((half) => {
    const word = dayPeriodsOf(locale)[half];
    // German's "am" before a date is no half of the day.
    return word !== half && (`${right} `.startsWith(`${word} `) || (/\P{ASCII}/u.test(word) && left.endsWith(word)));
  });
}

/** Minutes ahead of UTC. It is undefined where no zone is named, and null for one whose offset is not known. */
function offsetOf(after: string): number | null | undefined {
  const offset = OFFSET.exec(after);
  if (offset) {
    const [hours, minutes] = [Number(offset[2] ?? offset[4]), Number(offset[5] ?? 0)];
    return hours > 14 || minutes > 59 ? null : ((offset[1] ?? offset[3]) === '-' ? -1 : 1) * (hours * 60 + minutes);
  }
  const name = /^(?: Uhr)? ?\(?([A-Z]{1,4})\b/.exec(after)?.[1];
  if (name && Object.hasOwn(ZONES, name)) return (ZONES[name] as number) * 60;
  return name?.endsWith('T') ? null : undefined;
}

/** The milliseconds since midnight, in UTC where there is a zone. Null for a time that does not exist, or is in doubt. */
export function readTime(clock: Clock, locale: string | null): { ms: number; hasZone: boolean } | null {
  const { hour, minute = '0', second = '0', fraction = '' } = clock.parts;
  const half = halfOf(clock, locale);
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const offset = offsetOf(clock.after.replace(HALF, ''));
  if (hours > 23 || Number(minute) > 59 || Number(second) > 59 || offset === null) return null;
  // In "10:00-12:00" the second time is the end of a range, and it is an offset only after seconds or ISO's "T".
  if (/^ ?[-–] ?\d\d?:/.test(clock.after) && !clock.parts.second && !clock.before.endsWith('T')) return null;
  const seconds = (hours * 60 + Number(minute) - (offset ?? 0)) * 60 + Number(second);
  return { ms: seconds * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3)), hasZone: offset !== undefined };
}
