import { createSocket } from 'node:dgram';
import { once } from 'node:events';

/** A name's addresses, or how its look-up fails. With neither, there is no such name. */
export interface Zone {
  /** IPv4 addresses, and `::1`. */
  addresses?: string[];
  ttl?: number;
  fault?: 'servfail' | 'refused' | 'silence';
}

export interface Resolver {
  /** `ip:port`, as STEADFETCH_DNS takes it. */
  address: string;
  /** The name of each A query so far. */
  asked: string[];
  close(): void;
}

const CODES = { servfail: 2, missing: 3, refused: 5 };

function recordOf(address: string, ttl: number): Buffer {
  const data = address === '::1' ? [...Array(15).fill(0), 1] : address.split('.').map(Number);
  const record = Buffer.from([0xc0, 12, 0, data.length === 4 ? 1 : 28, 0, 1, 0, 0, 0, 0, 0, data.length, ...data]);
  record.writeUInt32BE(ttl, 6);
  return record;
}

/** A name server on a free UDP port of loopback. `zoneOf` is asked for each query, and may take its time. */
export async function startResolver(zoneOf: (name: string, family: 4 | 6) => Zone | Promise<Zone>): Promise<Resolver> {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 4 << 20 });
  const asked: string[] = [];
  let open = true;
  socket.on('message', async (query, { port, address }) => {
    const labels: string[] = [];
    let at = 12;
    for (let length = query.readUInt8(at); length > 0; length = query.readUInt8(at)) {
      labels.push(query.toString('latin1', at + 1, at + 1 + length));
      at += length + 1;
    }
    const name = labels.join('.').toLowerCase();
    const family = query.readUInt16BE(at + 1) === 1 ? 4 : 6;
    if (family === 4) asked.push(name);
    const { addresses, ttl = 300, fault } = await zoneOf(name, family);
    if (fault === 'silence' || !open) return;
    const records = fault ? [] : (addresses ?? []).filter((one) => one.includes(':') === (family === 6));
    const code = fault ? CODES[fault] : addresses ? 0 : CODES.missing;
    const head = Buffer.from([0, 0, 0x81, 0x80 | code, 0, 1, 0, records.length, 0, 0, 0, 0]);
    query.copy(head, 0, 0, 2);
    socket.send([head, query.subarray(12, at + 5), ...records.map((one) => recordOf(one, ttl))], port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const close = (): void => {
    if (open) socket.close();
    open = false;
  };
  return { address: `127.0.0.1:${socket.address().port}`, asked, close };
}
