export { GateControls } from './controls.ts';
export { type Ask, Gate, PATIENCE_MS, type Permit, type Report } from './gate.ts';
export { Link } from './link.ts';
export type { Allowance, ExitRefusal, Inspection, Memory, Refusal } from './protocol.ts';
