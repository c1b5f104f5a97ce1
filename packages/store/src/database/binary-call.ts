import pg from 'pg';

/** A parameter in Postgres's binary form, in pieces. */
export type Pieces = Buffer[];

function int32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32BE(value);
  return bytes;
}

const sizeOf = (pieces: Pieces): number => pieces.reduce((size, piece) => size + piece.length, 0);

/** The protocol's Bind message for the unnamed statement, with binary parameters and a result in text. */
function bindMessage(parameters: (Pieces | null)[]): Pieces {
  const head = Buffer.from([0, 0, 0, 1, 0, 1, 0, parameters.length]);
  const values = parameters.flatMap((pieces) => (pieces ? [int32(sizeOf(pieces)), ...pieces] : [int32(-1)]));
  const body = [head, ...values, Buffer.from([0, 0])];
  return [Buffer.from('B'), int32(4 + sizeOf(body)), ...body];
}

/**
 * A query whose parameters go to the socket without a copy. Through the driver each body is copied three times, which
 * triples the cost of sending it: 95 instead of 32 microseconds for a page of 35 KB. This replaces the driver's private
 * `bind`, so pg is pinned to one version, and test/database.test.ts checks that the replacement is used.
 */
export function binaryQuery<Row>(client: pg.PoolClient, text: string, parameters: (Pieces | null)[]): Promise<Row[]> {
  return new Promise((resolve, reject) => {
    const query = new pg.Query({ text, values: [null] }, (error, result) =>
      error ? reject(error) : resolve((result as unknown as pg.QueryResult).rows),
    );
    const submit = query.submit.bind(query);
    query.submit = (connection) => {
      const bind = (): void => {
        for (const piece of bindMessage(parameters)) connection.stream.write(piece);
      };
      return submit(Object.create(connection, { bind: { value: bind } }));
    };
    client.query(query);
  });
}
