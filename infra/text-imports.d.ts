/** SQL, Lua and web assets are imported as text; esbuild and Vitest both understand the suffix. */
declare module '*?raw' {
  const text: string;
  export default text;
}
