import { expect, test } from 'vitest';
import { loopbackProblem } from '../scripts/loopback.mjs';

test('a machine that lacks a loopback address is told the command that adds it', async () => {
  expect(await loopbackProblem()).toBeNull();
  expect(await loopbackProblem(async (host) => host !== '127.0.0.32')).toContain('sudo ifconfig lo0 alias 127.0.0.$n');
});
