/** What a handler wants done with its job. */
export type JobResult<Data = never> =
  | { type: 'done'; value?: object }
  | { type: 'failed'; message: string }
  | { type: 'delayed'; ms: number; data?: Data }
  /** The job goes back to the queue, for another worker. */
  | { type: 'returned' };
