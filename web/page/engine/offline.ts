// Stores the site's page, for service-worker.ts to open when the site cannot be reached.

import { release, unstoredLanguage, updateStoredLanguages } from "./download.ts";

/** The page is stored after its languages, so the stored page never needs a file that is not stored. */
export async function prepareForOffline(): Promise<void> {
  const isThisRelease = async (page?: Response): Promise<boolean> =>
    Boolean(page?.ok && (await page.clone().text()).includes(release));
  await Promise.all([navigator.serviceWorker.register("service-worker.js"), updateStoredLanguages()]);
  const cache = await caches.open("rps-lab");
  if (!unstoredLanguage.value && !(await isThisRelease(await cache.match("./")))) {
    const page = await fetch("./", { cache: "no-cache" });
    (await isThisRelease(page)) && (await cache.put("./", page));
  }
}
