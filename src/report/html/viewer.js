// Steps through a match. viewer.rs writes the element, with the whole match in its `data-match`.

customElements.define(
  "rps-viewer",
  class extends HTMLElement {
    connectedCallback() {
      const { sides, sentences } = JSON.parse(this.dataset.match);
      const words = { R: "rock", P: "paper", S: "scissors" };
      const beats = { R: "S", P: "R", S: "P" };
      const [slider, autoplay] = [this.querySelector("input"), this.querySelector(".autoplay")];
      const last = sides[0].moves.length;

      // For each side, the rounds that it has won so far, from round 0.
      const wins = sides.map(({ moves }, side) => {
        let won = 0;
        return [0, ...Array.from(moves, (move, at) => (won += beats[move] === sides[1 - side].moves[at]))];
      });

      const show = (wanted) => {
        const round = Math.min(Math.max(wanted, 1), last);
        const hasWon = wins.map((counts) => counts[round] > counts[round - 1]);
        const thrown = sides.map(({ moves }) => words[moves[round - 1]]);
        for (const [side, card] of this.querySelectorAll(".side").entries()) {
          const { rules, prints } = sides[side];
          card.classList.toggle("winner", hasWon[side]);
          card.querySelector("use").setAttribute("href", `#hand-${thrown[side]}`);
          card.querySelector(".points").textContent = wins[side][round];
          card.querySelector(".thrown").textContent = thrown[side];
          card.querySelector(".rule").textContent = rules ? sentences[rules[round - 1]] : "";
          card.querySelector("pre").textContent = prints[round]?.join("\n") ?? "";
          card.querySelector("pre").hidden = !prints[round];
        }
        const [winner, lead] = [hasWon.indexOf(true), wins[0][round] - wins[1][round]];
        const result =
          winner < 0
            ? `both throw ${thrown[0]}, so it is a tie`
            : `${sides[winner].name} wins, with ${thrown[winner]} against ${thrown[1 - winner]}`;
        const standing = lead ? `${sides[lead > 0 ? 0 : 1].name} leads by ${Math.abs(lead)}` : "The score is level";
        this.querySelector("output").textContent = `Round ${round}: ${result}. ${standing}.`;
        this.style.setProperty("--shown", round / this.dataset.rounds);
        slider.value = round;
      };

      const pause = () => {
        clearInterval(this.timer);
        this.timer = undefined;
        autoplay.textContent = "Play";
      };
      const step = (by) => show(slider.valueAsNumber + by);
      slider.oninput = () => step(0);
      for (const button of this.querySelectorAll("button[value]")) {
        button.onclick = () => {
          pause();
          step(Number(button.value));
        };
      }
      autoplay.onclick = () => {
        if (this.timer) {
          return pause();
        }
        autoplay.textContent = "Pause";
        this.timer = setInterval(() => (this.isConnected && slider.valueAsNumber < last ? step(1) : pause()), 900);
      };
      this.querySelector(".stepper").hidden = false;
      show(1);
    }
  },
);
