/** Whether a value is a map of names to values, and not null, an array or a built-in such as a Date. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';
