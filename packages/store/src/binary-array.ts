export const TEXT = 25;
export const BYTEA = 17;

/** An array parameter in Postgres's binary form. The driver would send it as escaped text, at up to twice the size. */
export function binaryArray(elementType: number, elements: (Buffer | null)[]): Buffer {
  const array = Buffer.allocUnsafe(elements.reduce((size, element) => size + 4 + (element?.length ?? 0), 20));
  let at = 0;
  // Dimensions, whether there may be nulls, the elements' type, their number, and the first index.
  for (const field of [1, 1, elementType, elements.length, 1]) at = array.writeInt32BE(field, at);
  for (const element of elements) {
    at = array.writeInt32BE(element?.length ?? -1, at);
    at += element?.copy(array, at) ?? 0;
  }
  return array;
}
