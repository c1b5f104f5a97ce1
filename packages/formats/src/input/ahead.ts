/** How long a pipe must be quiet before what has come is taken as all there is to go by. */
const QUIET_MS = 250;

/** `more`: wait for more. `some`: more would help, unless the source goes quiet. */
export type Appetite = 'more' | 'some' | 'enough';

/** Reads the start of a source without using it up: `all` gives every item, from the first. */
export async function lookAhead<T>(
  source: AsyncIterable<T>,
  appetite: (item: T) => Appetite,
): Promise<{ head: T[]; all: AsyncIterable<T> }> {
  const iterator = source[Symbol.asyncIterator]();
  const head: T[] = [];
  let pending: Promise<IteratorResult<T>> | undefined;
  for (let wanted: Appetite = 'more'; wanted !== 'enough'; ) {
    pending = iterator.next();
    const next = await (wanted === 'some' ? unlessQuiet(pending) : pending);
    if (!next || next.done) break;
    pending = undefined;
    head.push(next.value);
    wanted = appetite(next.value);
  }
  async function* all(): AsyncGenerator<T> {
    yield* head;
    for (let next = await (pending ?? iterator.next()); !next.done; next = await iterator.next()) yield next.value;
  }
  return { head, all: all() };
}

function unlessQuiet<T>(promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, QUIET_MS, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
