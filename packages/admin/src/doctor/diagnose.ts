import { execFileSync } from 'node:child_process';
import { knownRoutes } from '@steadfetch/config';
import { type Environment, messageOf, type Policy, VARIABLE, VERSION } from '@steadfetch/core';
import { findPrograms } from '@steadfetch/services';
import { checkArchive } from './archive.ts';
import { type Check, check, failed, isOlder } from './check.ts';
import { checkServers } from './servers.ts';

/** A socket for each of 2,048 URLs in hand, and room for idle ones. */
const FILES = 4096;

function checkNode(): Check {
  const { node } = process.versions;
  const detail = `steadfetch ${VERSION} on Node ${node}`;
  // These are the versions in which require() loads an ES module.
  const fits = node.startsWith('20.') ? !isOlder(node, '20.19') : !isOlder(node, '22.12');
  return fits ? check('node', 'ok', detail) : check('node', 'fail', detail, 'install Node 22.12 or later');
}

function checkFiles(): Check {
  if (process.platform === 'win32') return check('files', 'skip', 'Windows has no such limit');
  // Node has raised its own limit as far as it may, and the shell inherits that.
  const limit = execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' }).trim();
  const detail = `the limit on open files is ${limit}`;
  const fix = `raise the hard limit to ${FILES} or more (ulimit -n, or LimitNOFILE under systemd), or lower --concurrency`;
  return Number(limit) < FILES ? check('files', 'warn', detail, fix) : check('files', 'ok', detail);
}

function checkVariables(policies: Policy[], env: Environment): Check {
  const names = [...new Set([...JSON.stringify(policies).matchAll(VARIABLE)].map(([, name]) => name as string))];
  const unset = names.filter((name) => !env[name]);
  if (unset.length > 0) {
    return check(
      'variables',
      'fail',
      `not set: ${unset.join(', ')}`,
      'set each of these variables wherever a worker or fetch runs',
    );
  }
  return check('variables', 'ok', names.length > 0 ? `set: ${names.join(', ')}` : 'no policy names one');
}

async function checkRoutes(policies: Policy[], env: Environment): Promise<Check[]> {
  const routes = knownRoutes({ routes: Object.assign({}, ...policies.map((policy) => policy.routes)) }, env);
  if (routes.length === 0) return [check('routes', 'ok', 'none, so requests go direct')];
  const { openRoute } = await import('@steadfetch/transport');
  return routes.map(([name, definition]) => {
    try {
      const { length } = openRoute(name, definition, env).exits;
      return check(`route ${name}`, 'ok', `${length} ${length === 1 ? 'exit' : 'exits'}, which proxy check can try`);
    } catch (error) {
      return failed(`route ${name}`, messageOf(error));
    }
  });
}

async function checkBrowser(policies: Policy[], env: Environment): Promise<Check> {
  const targets = policies.flatMap((policy) => [policy.defaults, ...Object.values(policy.targets ?? {})]);
  const state = targets.some((target) => target?.render) ? 'fail' : 'skip';
  const lacking = (what: string, fix: string): Check => check('browser', state, `${what}; render: true needs it`, fix);
  const { chromium } = findPrograms(env);
  if (!chromium || chromium.version === 'unknown') {
    return lacking(
      chromium ? `${chromium.path} does not start` : 'Chromium is not installed',
      env.STEADFETCH_CHROMIUM ? 'mend or unset STEADFETCH_CHROMIUM' : 'run `steadfetch setup --browser`',
    );
  }
  const { launchChromium } = await import('@steadfetch/transport');
  const found = `Chromium ${chromium.version} at ${chromium.path}`;
  try {
    const started = await launchChromium(chromium.path, env);
    await started.chromium.close();
    if (started.sandboxed) return check('browser', 'ok', `${found}, in its sandbox`);
    const fix = 'run as a user other than root, where unprivileged user namespaces are allowed';
    return check('browser', 'warn', `${found}, with no sandbox, as STEADFETCH_NO_SANDBOX allows`, fix);
  } catch (error) {
    const { detail, fix } = failed('browser', messageOf(error));
    return check('browser', state, detail, fix);
  }
}

/** Checks what a worker in this environment would need, under the fleet's policy and `policy`. */
export async function diagnose(env: Environment, policy: Policy = {}): Promise<{ ok: boolean; checks: Check[] }> {
  const { checks: servers, fleet } = await checkServers(env);
  const policies = [fleet ?? {}, policy];
  const checks = [
    checkNode(),
    ...servers,
    ...(fleet
      ? []
      : [
          check(
            'fleet policy',
            'skip',
            'it cannot be read without Postgres, so its routes and variables were not checked',
          ),
        ]),
    checkFiles(),
    checkVariables(policies, env),
    ...(await checkRoutes(policies, env)),
    ...(await checkArchive(policies, env)),
    await checkBrowser(policies, env),
  ];
  return { ok: checks.every(({ state }) => state !== 'fail'), checks };
}
