import type { Answer } from '@steadfetch/core';

/** What the reading of a PDF, Word, Excel or PowerPoint file came to. `markdown` is null if it has no text layer. */
export type DocumentText = { type: 'read'; markdown: string | null } | { type: 'failed'; why: string };

const DOCUMENT_TYPE = /^application\/(pdf|vnd\.openxmlformats-officedocument\.)/i;
/** The container of `.doc`, `.xls` and `.ppt`, and of any encrypted Office file. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0';
const OFFICE_PARTS = ['word/document', 'xl/workbook', 'ppt/presentation'];

/** Servers often give documents no type or a wrong one, so the bytes count too. One with only the type is damaged. */
export function isDocument({ contentType, answer: { body } }: { contentType: string | null; answer: Answer }): boolean {
  const start = body.toString('latin1', 0, 5);
  if (start === '%PDF-' || start.startsWith(COMPOUND_FILE) || DOCUMENT_TYPE.test(contentType ?? '')) return true;
  return start.startsWith('PK\x03\x04') && OFFICE_PARTS.some((part) => body.includes(part));
}
