// Steps through a match. viewer.rs writes the element, with the whole match in its `data-match`.
// The element has the class `ended`, and has sent the event `ended`, once its last round has been shown.

(() => {
  const WORDS = { R: "rock", P: "paper", S: "scissors" };
  const BEATS = { R: "S", P: "R", S: "P" };
  const STRIP_ROUNDS = 24;
  const LONGEST_LOOP = 30;
  /** At the rising speed, so many rounds are slow enough to follow, and the rest take about two seconds. */
  const SLOW_ROUNDS = 8;
  const FRAME_MS = 50;

  /** The shortest run of rounds that repeats to the end, if it fills half of the match. `start` counts from 1. */
  function loopIn(sides) {
    const last = sides[0].moves.length;
    for (let length = 1; length <= Math.min(LONGEST_LOOP, last / 6); length++) {
      let start = last - length;
      while (start > 0 && sides.every(({ moves }) => moves[start - 1] === moves[start - 1 + length])) {
        start--;
      }
      if (start <= last / 2 && last - start >= 10) {
        return { start: start + 1, length };
      }
    }
    return undefined;
  }

  function hand(letter) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.classList.add("hand");
    svg.appendChild(document.createElementNS(svg.namespaceURI, "use")).setAttribute("href", `#hand-${WORDS[letter]}`);
    return svg;
  }

  class Viewer extends HTMLElement {
    connectedCallback() {
      Object.assign(this, JSON.parse(this.dataset.match));
      const { sides } = this;
      [this.slider, this.last, this.loop] = [this.querySelector("input"), sides[0].moves.length, loopIn(sides)];
      // For each side, the rounds that it has won so far, from round 0.
      this.wins = sides.map(({ moves }, side) => {
        let won = 0;
        return [0, ...Array.from(moves, (move, at) => (won += BEATS[move] === sides[1 - side].moves[at]))];
      });
      this.slider.oninput = () => this.step(0);
      for (const button of this.querySelectorAll("button[value]")) {
        button.onclick = () => {
          this.pause();
          this.step(Number(button.value));
        };
      }
      this.querySelector(".autoplay").onclick = () => (this.timer ? this.pause() : this.play());
      this.querySelector(".stepper").hidden = false;
      this.show(1);
    }

    step(by) {
      this.show(this.slider.valueAsNumber + by);
    }

    play() {
      this.slider.valueAsNumber === this.last && this.show(1);
      this.querySelector(".autoplay").textContent = "Pause";
      // A screen reader could not keep up with every round.
      this.querySelector("output").ariaLive = "off";
      const next = () => {
        const [by, wait] = this.pace();
        this.timer = setTimeout(() => {
          this.step(by);
          this.isConnected && this.slider.valueAsNumber < this.last ? next() : this.pause();
        }, wait);
      };
      next();
    }

    /** How many rounds to go on by, and after how many milliseconds. */
    pace() {
      const chosen = this.querySelector("select").value;
      const rising = this.slider.valueAsNumber < SLOW_ROUNDS ? 1.25 : Math.max(this.last / 2, 5);
      const perSecond = chosen === "rising" ? rising : Number(chosen);
      const by = Math.ceil((perSecond * FRAME_MS) / 1000);
      return [by, (1000 * by) / perSecond];
    }

    pause() {
      clearTimeout(this.timer);
      this.timer = undefined;
      this.querySelector(".autoplay").textContent = "Play";
      this.querySelector("output").ariaLive = "polite";
    }

    winnerOf(round) {
      return this.wins.findIndex((counts) => counts[round] > counts[round - 1]);
    }

    show(wanted) {
      const { sides, sentences, wins } = this;
      const round = Math.min(Math.max(wanted, 1), this.last);
      const [winner, lead] = [this.winnerOf(round), wins[0][round] - wins[1][round]];
      const thrown = sides.map(({ moves }) => WORDS[moves[round - 1]]);
      for (const [side, card] of this.querySelectorAll(".side").entries()) {
        const { rules, prints } = sides[side];
        card.classList.toggle("winner", winner === side);
        card.querySelector("use").setAttribute("href", `#hand-${thrown[side]}`);
        card.querySelector(".points").textContent = wins[side][round];
        card.querySelector(".thrown").textContent = thrown[side];
        card.querySelector(".rule").textContent = rules ? sentences[rules[round - 1]] : "";
        card.querySelector("pre").textContent = prints[round]?.join("\n") ?? "";
        card.querySelector("pre").hidden = !prints[round];
      }
      const result =
        winner < 0
          ? `both throw ${thrown[0]}, so it is a tie`
          : `${sides[winner].name} wins, with ${thrown[winner]} against ${thrown[1 - winner]}`;
      const standing = lead ? `${sides[lead > 0 ? 0 : 1].name} leads by ${Math.abs(lead)}` : "The score is level";
      this.querySelector("output").textContent = `Round ${round}: ${result}. ${standing}.`;
      this.showStrip(round);
      this.style.setProperty("--shown", round / this.dataset.rounds);
      this.slider.value = round;
      if (round === this.last && !this.classList.contains("ended")) {
        this.classList.add("ended");
        this.dispatchEvent(new Event("ended", { bubbles: true }));
      }
    }

    /** A loop is shown once it has come round twice, so that it is seen before it is told. */
    showStrip(round) {
      const { start, length } = this.loop ?? {};
      const hasLooped = round >= start + Math.max(2 * length, 4) - 1;
      const items = [];
      for (let at = Math.max(round - STRIP_ROUNDS + 1, 1); at <= round; at++) {
        const item = document.createElement("li");
        item.append(Object.assign(document.createElement("small"), { textContent: at }));
        item.append(...this.sides.map(({ moves }) => hand(moves[at - 1])));
        item.className = ["w2", "l2"][this.winnerOf(at)] ?? "w0";
        item.classList.toggle("again", hasLooped && length > 1 && at >= start && (at - start) % length === 0);
        items.push(item);
      }
      this.querySelector(".strip").replaceChildren(...items);
      const repeated = length === 1 ? "the same round repeats" : `the same ${length} rounds repeat, from line to line`;
      this.querySelector(".loop").textContent = hasLooped ? `A loop: from round ${start}, ${repeated}.` : "";
    }
  }

  customElements.define("rps-viewer", Viewer);
})();
