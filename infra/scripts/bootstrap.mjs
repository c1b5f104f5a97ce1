// `npm start`, `npm test` and npm's `prepare`, on a machine that has only Node and npm.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { loopbackProblem } from './loopback.mjs';
import { manifestOf, PACKAGES, ROOT } from './workspace.mjs';

const { packageManager, engines } = manifestOf('.');
const CLI = path.join(ROOT, 'dist/cli.js');
const BUILD = [process.execPath, 'infra/scripts/build.mjs', '--release'];
/** Runs the command that follows with the pinned pnpm on its PATH, where turbo looks for it too. */
const WITH_PNPM = ['npx', '--yes', '--prefer-offline', '--package', packageManager, '--'];
const MANIFESTS = [
  'pnpm-lock.yaml',
  'pnpm-workspace.yaml',
  ...['.', ...PACKAGES].map((each) => `${each}/package.json`),
];
const SOURCES = ['tsconfig.json', 'infra/scripts', ...PACKAGES.map((each) => `${each}/src`)];
const WITHOUT_SERVERS = /^(setup|doctor|help|policy check|proxy check)\b|(^| )(-h|--help|-V|--version)( |$)/;
/** npm passes its own flags on in the environment, and these would change what npx and pnpm install, or where. */
const NPM_FLAGS = /^npm_config_(global|location|dry_run|json|omit|production|force|call|package)$/i;

/** @param {string} line */
const say = (line) => console.error(line);

/**
 * @param {string} message
 * @param {number} code
 * @returns {never}
 */
function fail(message, code) {
  say(`steadfetch: ${message}`);
  process.exit(code);
}

/**
 * Ends this process if the command fails.
 * @param {string[]} command
 * @param {{ shown?: boolean }} options Unless it is shown, the output goes to stderr, and only on failure.
 */
function run([program, ...args], { shown = false } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !NPM_FLAGS.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    STEADFETCH_BOOTSTRAPPING: ROOT,
    TURBO_TELEMETRY_DISABLED: '1',
    TURBO_NO_UPDATE_NOTIFIER: '1',
  };
  const stdio = shown ? 'inherit' : 'pipe';
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: ROOT, env, stdio, maxBuffer: 1 << 26 });
  if (status === 0) return;
  process.stderr.write(`${stdout ?? ''}${stderr ?? ''}`);
  fail(`\`${[program, ...args].join(' ')}\` failed${error ? `: ${error.message}` : ''}`, status ?? 1);
}

/** @param {string} name */
const exists = (name) => fs.existsSync(path.join(ROOT, name));

/**
 * @param {string} name A file or a folder, from the root.
 * @returns {string[]} The name, size and time of each file.
 */
function describe(name) {
  const stats = fs.statSync(path.join(ROOT, name), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [`${name} ${stats?.size} ${stats?.mtimeMs}`];
  return fs.readdirSync(path.join(ROOT, name)).flatMap((child) => describe(`${name}/${child}`));
}

/**
 * Skips a step whose inputs are as they were when it last ran. Asking pnpm or turbo would take longer than most commands.
 * @param {string} step
 * @param {{ inputs: string[], force: boolean }} options
 * @param {() => void} action
 */
function runIfChanged(step, { inputs, force }, action) {
  const stamp = path.join(ROOT, 'node_modules/.cache/steadfetch', step);
  const hash = createHash('sha256').update(inputs.join('\n')).digest('hex');
  if (!force && fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === hash) return;
  action();
  fs.mkdirSync(path.dirname(stamp), { recursive: true });
  fs.writeFileSync(stamp, hash);
}

function install() {
  const byNpm = exists('node_modules/.package-lock.json');
  const inputs = MANIFESTS.map((name) => fs.readFileSync(path.join(ROOT, name), 'utf8'));
  runIfChanged('install', { inputs, force: byNpm || !exists('node_modules/.pnpm') }, () => {
    say(`Installing the libraries with ${packageManager}`);
    // pnpm would leave npm's copies of the libraries in place, beside its own.
    if (byNpm) fs.rmSync(path.join(ROOT, 'node_modules'), { recursive: true });
    // NODE_ENV=production must not leave out the build's tools.
    run(['env', 'NODE_ENV=development', ...WITH_PNPM, 'pnpm', 'install', '--frozen-lockfile']);
  });
}

/** @param {{ force?: boolean, installs?: boolean }} options */
function build({ force = !fs.existsSync(CLI), installs = true } = {}) {
  runIfChanged('build', { inputs: [...MANIFESTS, ...SOURCES].flatMap(describe), force }, () => {
    if (installs) install();
    say('Building');
    run(BUILD);
  });
}

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {boolean} browser
 */
async function setUp(env, browser) {
  const { installMissing } = await import('../../dist/setup.js');
  await installMissing(env, { browser, say }).catch((error) => fail(error.message, error.code === 'usage' ? 2 : 3));
}

/**
 * The CLI runs in this very process, so its exit code, its signals and its terminal need no passing on.
 * @param {string[]} args
 */
async function start(args) {
  build();
  process.chdir(process.env.INIT_CWD ?? '.');
  const isPrivate = !process.env.REDIS_URL && !process.env.DATABASE_URL;
  if (isPrivate && !WITHOUT_SERVERS.test(args.join(' '))) await setUp(process.env, false);
  process.argv = [process.execPath, CLI, ...(args.length > 0 ? args : ['demo'])];
  await import('../../dist/cli.js');
}

/** @param {string[]} args For vitest. */
async function test(args) {
  const problem = await loopbackProblem();
  if (problem) fail(problem, 3);
  install();
  build();
  // The tests start servers of their own, whichever ones the environment names.
  await setUp({ ...process.env, REDIS_URL: undefined, DATABASE_URL: undefined }, true);
  await (await import('../../dist/setup.js')).installMinio(process.env, say);
  run([...WITH_PNPM, 'pnpm', 'exec', 'turbo', 'run', 'vitest', '--', ...args], { shown: true });
}

/** After `npm install`, in a clone or from a git URL, the libraries are there already and pnpm is not needed. */
function prepare() {
  if (process.env.STEADFETCH_BOOTSTRAPPING === ROOT) return;
  build({ force: true, installs: !exists('node_modules/esbuild') || !exists('node_modules/typescript') });
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  fail(`this is Node ${process.versions.node}; install one that fits ${engines.node}`, 3);
}
const [task, ...args] = process.argv.slice(2);
await ({ start, test, prepare }[task] ?? (() => fail('usage: bootstrap.mjs start|test|prepare [ARGS]', 2)))(args);
