// Starts the page, and draws the place that the address names.

import { type JSX, render } from "preact";
import { ask, messageOf } from "./engine/ask.ts";
import { manifest } from "./engine/download.ts";
import { prepareForOffline } from "./engine/offline.ts";
import { Build } from "./places/build.tsx";
import { Code } from "./places/code.tsx";
import { Judge } from "./places/judge.tsx";
import { Play } from "./places/play.tsx";
import { Projector } from "./places/projector.tsx";
import { Tournament } from "./places/tournament.tsx";
import { Watch } from "./places/watch.tsx";
import { storedClass } from "./store/classes.ts";
import { openClassOfRelease1 } from "./store/enrolment.ts";
import { marks, tables } from "./store/grading.ts";
import { openAddress } from "./store/links.ts";
import { notify } from "./store/notices.ts";
import { type Place, place } from "./store/place.ts";
import { builtins } from "./store/players.ts";
import { hasDamaged } from "./store/strategies.ts";
import { results } from "./store/tournament.ts";
import { Tour } from "./tour/player.tsx";
import { Notices } from "./ui/notices.tsx";
import { Hand } from "./ui/parts.tsx";
import { keepFingerSteady } from "./ui/steady-finger.ts";
import { acceptDrops } from "./ui/uploads.tsx";
import { capitalised } from "./ui/words.ts";

const PLACES: Record<Place, () => JSX.Element | null> = {
  tour: Tour,
  play: Play,
  build: Build,
  code: Code,
  watch: Watch,
  tournament: Tournament,
  judge: Judge,
  projector: Projector,
};

function Page(): JSX.Element {
  const [open, Open] = [place.value, PLACES[place.value]];
  document.title = `${capitalised(open)} · rps-lab`;
  return (
    <>
      <header>
        <h1>
          <Hand move="scissors" /> rps-lab
        </h1>
        <nav aria-label="Places" hidden={open === "projector"}>
          {Object.keys(PLACES)
            .filter((name) => name !== "projector")
            .map((name) => (
              <a key={name} href={`#${name}`} aria-current={name === open ? "page" : undefined}>
                {capitalised(name)}
              </a>
            ))}
        </nav>
      </header>
      <main>
        <Open />
        <Notices />
      </main>
      <footer class="muted">
        It all runs in your browser, and nothing is sent anywhere. {manifest && <a href="manual/index.html">Manual</a>}{" "}
        {manifest && <a href="licences.txt">Licences</a>}
      </footer>
    </>
  );
}

async function start(root: HTMLElement): Promise<void> {
  try {
    [builtins.value] = await Promise.all([
      ask("builtins", {}),
      ...[storedClass, results, ...Object.values(tables), marks].map(({ loaded }) => loaded),
    ]);
  } catch (error) {
    root.textContent = `The lab needs a browser from 2023 or later. ${messageOf(error)}`;
    return;
  }
  openAddress();
  await openClassOfRelease1();
  addEventListener("hashchange", openAddress);
  acceptDrops();
  keepFingerSteady(root);
  if (hasDamaged.value) {
    notify("A saved strategy is damaged, or is from a newer page. It has been left as it is.");
  }
  root.replaceChildren();
  render(<Page />, root);
  // Without it the site still works, but needs a network to open.
  manifest && prepareForOffline().catch(() => {});
}

start(document.getElementById("page") ?? document.body);
