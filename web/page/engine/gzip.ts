/** It avoids `Blob.stream`, which fails in WebKit in a worker that has no origin. */
export function unpacked(gzip: Uint8Array, options?: ResponseInit): Response {
  const packed = new Response(gzip as Uint8Array<ArrayBuffer>);
  return new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")), options);
}
