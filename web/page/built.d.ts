// Files that esbuild puts into the page.

declare module "*.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*/viewer.js";

declare module "pyodide/pyodide.asm.mjs";

declare module "pyodide/pyodide-lock.json";
