export { dataDirOf } from './folders.ts';
export { openServices, type Services } from './open.ts';
export { createCluster, launchPostgres, POSTGRES_USER } from './postgres.ts';
export {
  findChromium,
  findMinio,
  findPostgres,
  findPrograms,
  findRedis,
  notInstalled,
  type Program,
  type Programs,
} from './programs.ts';
export { launchRedis } from './redis.ts';
export { launch, type Server } from './server.ts';
export { type SetupOptions, setup } from './setup.ts';
export { storedToken } from './token.ts';
