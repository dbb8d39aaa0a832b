export function unpacked(gzip: BlobPart): Response {
  return new Response(new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip")));
}
