const DIGIT = /\p{Nd}/u;
const PUNCTUATION: Record<string, string> = { '−': '-', '‐': '-', '‑': '-', '’': "'", ʼ: "'", '٪': '%' };

/** Unicode puts each script's digits in a run of ten that begins with zero. */
function valueOfDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/**
 * The text with the digits of every script in ASCII, one kind of space and of minus sign, and no invisible marks.
 * NFKC would not do, since it turns `5²` into `52`.
 */
export function withPlainDigits(text: string): string {
  if (/^[ -~€£]*$/.test(text)) return text;
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Zs}\t]/gu, ' ')
    .replace(/[！-～￠-￦]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?![0-9])\p{Nd}/gu, valueOfDigit)
    .replace(/[−‐‑’ʼ٪]/g, (mark) => PUNCTUATION[mark] as string);
}
