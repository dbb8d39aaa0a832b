// Opens the stored site when its host cannot be reached, answers with an error, or hangs. It prefers the host, so that
// a new release arrives at once. engine/offline.ts stores the lab's own page, and this stores the manual's.

const CACHE = "rps-lab";
const LONGEST_WAIT_MS = 4000;
const LAB = new URL("./", location.href).href;

interface Waiting extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** Resolves once the whole page has arrived. */
async function fromHost(request: Request, isLab: boolean): Promise<Response> {
  const response = await (isLab ? fetch(LAB, { cache: "no-cache", redirect: "manual" }) : fetch(request));
  await response.clone().arrayBuffer();
  if (response.ok && !isLab) {
    const copy = response.clone();
    await caches
      .open(CACHE)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  }
  return response;
}

async function page(event: Waiting): Promise<Response> {
  const isLab = [LAB, `${LAB}index.html`].includes(event.request.url.replace(/[?#].*/, ""));
  const fresh = fromHost(event.request, isLab);
  // On a slow connection, the download goes on and is there for the next visit.
  event.waitUntil(fresh.catch(() => {}));
  const stored = await caches.match(isLab ? LAB : event.request, { cacheName: CACHE }).catch(() => undefined);
  if (!stored) {
    return fresh;
  }
  const waited = new Promise<undefined>((resolve) => setTimeout(resolve, LONGEST_WAIT_MS));
  const response = await Promise.race([fresh.catch(() => undefined), waited]);
  return response && response.status < 400 ? response : stored;
}

addEventListener("install", () => (self as unknown as { skipWaiting(): void }).skipWaiting());

addEventListener("fetch", (event) => {
  const waiting = event as Waiting;
  waiting.request.mode === "navigate" && waiting.respondWith(page(waiting));
});

export {};
