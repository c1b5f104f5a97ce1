import { createHash, randomBytes } from 'node:crypto';
import { SESSION_PLACEHOLDER } from '@steadfetch/core';

/** Writes a session's id as a provider wants it. `length` is the N of `{session:N}`. */
export type SessionFormat = (id: string, length: number | undefined) => string;

const digest = (id: string): string => createHash('sha256').update(id).digest('hex');

export const newSessionId = (): string => randomBytes(6).toString('hex');

/** An id of another length is cut from a hash, so that all of the session's id decides it. */
const asHex: SessionFormat = (id, length) => (length === undefined ? id : digest(id).slice(0, length));

/** A whole number with no leading zero. Seven digits stay below ScrapingBee's limit of 10,000,000. */
export const asDigits: SessionFormat = (id, length = 7) => {
  const digits = BigInt(`0x1${digest(id)}`).toString();
  return `${1 + (Number(digits.slice(-3)) % 9)}${digits.slice(4, 3 + length)}`;
};

export const asUuid: SessionFormat = (id, length) =>
  length === undefined
    ? digest(id).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')
    : asHex(id, length);

/** Replaces each `{session}` and `{session:N}`. */
export const fillSession = (text: string, id: string, format: SessionFormat = asHex): string =>
  text.replace(SESSION_PLACEHOLDER, (_, length?: string) => format(id, length ? Number(length) : undefined));
