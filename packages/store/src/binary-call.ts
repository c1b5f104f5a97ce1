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
function bindMessage(parameters: Pieces[]): Pieces {
  const head = Buffer.from([0, 0, 0, 1, 0, 1, 0, parameters.length]);
  const body = [head, ...parameters.flatMap((pieces) => [int32(sizeOf(pieces)), ...pieces]), Buffer.from([0, 0])];
  return [Buffer.from('B'), int32(4 + sizeOf(body)), ...body];
}

/**
 * A query whose parameters go to the socket as they lie in memory. The driver would copy each body twice, and collecting
 * those copies cost a worker more than anything else.
 */
export function binaryQuery<Row>(client: pg.PoolClient, text: string, parameters: Pieces[]): Promise<Row[]> {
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
