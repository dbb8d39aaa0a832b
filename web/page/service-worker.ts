// Lets the site open without a network. It prefers the network, so that a new release arrives at once.

const CACHE = "rps-lab";

interface Waiting extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

async function page(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(request);
    response.ok && (await cache.put(request, response.clone()));
    return response;
  } catch {
    return (await cache.match(request, { ignoreSearch: true })) ?? Response.error();
  }
}

addEventListener("install", (event) => {
  (event as Waiting).waitUntil(caches.open(CACHE).then((cache) => cache.addAll(["./", "index.html"])));
});

addEventListener("fetch", (event) => {
  const waiting = event as Waiting;
  waiting.request.mode === "navigate" && waiting.respondWith(page(waiting.request));
});

export {};
