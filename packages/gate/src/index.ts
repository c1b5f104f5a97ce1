export { trippedBreakers } from './breakers.ts';
export { RedisConnection } from './connection.ts';
export { GateControls } from './controls.ts';
export { Gate, MAX_SLEEP_MS } from './gate.ts';
export type { Ask, Permit, PermitReport } from './permit.ts';
export type { EffectiveLimits, ExitRefusal, Inspection, Refusal, SavedState } from './protocol.ts';
