import { ServiceError, UsageError } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { openServices } from '../src/index.ts';

const REDIS_URL = 'rediss://:sesame@cache.test:6380/2';
const DATABASE_URL = 'postgresql://app:sesame@db.test/pages?sslmode=require';

test.each([DATABASE_URL, 'postgres://app@/pages?host=/run/postgresql'])('%s is used as given', async (databaseUrl) => {
  const services = await openServices({ REDIS_URL, DATABASE_URL: databaseUrl });
  expect(services).toMatchObject({ redisUrl: REDIS_URL, databaseUrl, dataDir: null });
});

test('a scheme in capitals still means TLS', async () => {
  const services = await openServices({ REDIS_URL: REDIS_URL.replace('rediss', 'REDISS'), DATABASE_URL });
  expect(services.redisUrl).toBe(REDIS_URL);
});

test.each([
  [{ REDIS_URL }, /DATABASE_URL is not/],
  [{ DATABASE_URL, REDIS_URL: '' }, /REDIS_URL is not/],
  [{ REDIS_URL: DATABASE_URL, DATABASE_URL }, /REDIS_URL must start with redis:/],
  [{ REDIS_URL, DATABASE_URL: 'app:sesame@db.test' }, /DATABASE_URL must start with postgres:/],
  [{ REDIS_URL, DATABASE_URL: 'postgres://app:sesame#1@db.test' }, /percent-encode/],
  [{ DATABASE_URL, REDIS_URL: 'redis://:sesame%zz@cache.test' }, /percent-encode/],
  [{ DATABASE_URL, REDIS_URL: `'${REDIS_URL}'` }, /REDIS_URL begins with a quote/],
  [{ DATABASE_URL, REDIS_URL: 'redis://:sesame/1@cache.test' }, /percent-encode/],
  [{ DATABASE_URL, REDIS_URL: 'redis+sentinel://:sesame@one,two' }, /like redis\+sentinel:.*mymaster/],
  [{ DATABASE_URL, REDIS_URL: `${REDIS_URL}?ssl_ca_certs=/no/such.pem` }, /ssl_ca_certs .* cannot be read/],
  [{ DATABASE_URL, REDIS_URL: 'redis://cache.test?ssl_ca_certs=ca.pem' }, /write rediss/],
])('a wrong environment is refused without its password: %#', async (env, message) => {
  const error = await openServices(env).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('sesame');
});

test('a data folder that cannot be made names the variable', async () => {
  const opening = openServices({ STEADFETCH_DATA_DIR: import.meta.filename });
  await expect(opening).rejects.toThrow(ServiceError);
  await expect(opening).rejects.toThrow(/STEADFETCH_DATA_DIR/);
});
