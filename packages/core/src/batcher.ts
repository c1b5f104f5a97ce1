interface Call<In, Out> {
  item: In;
  resolve: (value: Out) => void;
  reject: (error: unknown) => void;
}

/**
 * Joins the calls that are made while the last batch is under way into one, so that a round trip serves many URLs.
 * `run` returns one value for each item, in their order.
 */
export function batched<In, Out>(run: (items: In[]) => Promise<Out[]>, most = 1000): (item: In) => Promise<Out> {
  const calls: Call<In, Out>[] = [];
  let busy = false;

  async function drain(): Promise<void> {
    while (calls.length > 0) {
      const batch = calls.splice(0, most);
      try {
        const values = await run(batch.map((call) => call.item));
        for (const [i, call] of batch.entries()) call.resolve(values[i] as Out);
      } catch (error) {
        for (const call of batch) call.reject(error);
      }
      await new Promise(setImmediate);
    }
    busy = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      calls.push({ item, resolve, reject });
      if (!busy) setImmediate(drain);
      busy = true;
    });
}
