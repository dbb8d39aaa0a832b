// Files that scripts/build-web makes, and that the bundler turns into strings.

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
