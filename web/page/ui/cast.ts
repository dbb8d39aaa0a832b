// The built-in strategies as characters, in the order of how hard a person finds them to beat.

export interface Look {
  /** One of the style sheet's six colours for lines. */
  colour: number;
  eyes: "dots" | "wide" | "sly" | "sleepy" | "glasses";
  mouth: "smile" | "flat" | "smirk" | "open";
  hat?: "cap" | "crown" | "band" | "antenna" | "tuft" | "top" | "wheel" | "die" | "ears";
  /** A learner has a square head. */
  isRobot?: boolean;
}

export interface Character extends Look {
  /** What it says of itself. It hints at the rule, and does not give it away. */
  line: string;
}

export const CAST: Record<string, Character> = {
  rock: { line: "Good old rock. Nothing beats that.", colour: 4, eyes: "sleepy", mouth: "flat" },
  paper: { line: "I have it all in writing.", colour: 5, eyes: "glasses", mouth: "flat" },
  scissors: { line: "Snip, snip. Why change?", colour: 1, eyes: "wide", mouth: "smirk", hat: "tuft" },
  cycle: { line: "Round and round I go.", colour: 2, eyes: "dots", mouth: "open", hat: "wheel" },
  sequence: { line: "I have one tune, and I know it by heart.", colour: 3, eyes: "sleepy", mouth: "open", hat: "top" },
  copy: { line: "Ooh, that looked fun.", colour: 4, eyes: "wide", mouth: "smile", hat: "ears" },
  "beat-last": { line: "I always win the round before.", colour: 1, eyes: "sly", mouth: "flat", hat: "cap" },
  "stick-or-switch": { line: "If I lose, I want what you had.", colour: 3, eyes: "wide", mouth: "flat", hat: "cap" },
  "stick-or-win": { line: "Beat me, and I will get you back.", colour: 1, eyes: "sly", mouth: "smirk", hat: "band" },
  react: { line: "I have a mood for every result.", colour: 5, eyes: "wide", mouth: "open", hat: "tuft" },
  biased: { line: "I have no favourite. Well, one.", colour: 0, eyes: "dots", mouth: "smirk", hat: "top" },
  "never-repeat": { line: "That again? How dull.", colour: 3, eyes: "sleepy", mouth: "smirk", hat: "tuft" },
  frequency: { line: "I am counting.", colour: 2, eyes: "glasses", mouth: "flat", isRobot: true },
  "regret-matching": {
    line: "If only I had thrown the other one.",
    colour: 5,
    eyes: "sleepy",
    mouth: "flat",
    isRobot: true,
  },
  random: { line: "Even I do not know what comes next.", colour: 4, eyes: "wide", mouth: "open", hat: "die" },
  markov: {
    line: "After those two, you usually throw…",
    colour: 0,
    eyes: "dots",
    mouth: "smile",
    hat: "antenna",
    isRobot: true,
  },
  "history-match": {
    line: "We have been here before.",
    colour: 3,
    eyes: "glasses",
    mouth: "smile",
    hat: "top",
    isRobot: true,
  },
  iocaine: {
    line: "I know that you know that I know.",
    colour: 2,
    eyes: "sly",
    mouth: "smirk",
    hat: "band",
    isRobot: true,
  },
  champion: {
    line: "Go on. Try to have no habits.",
    colour: 4,
    eyes: "sly",
    mouth: "smile",
    hat: "crown",
    isRobot: true,
  },
};

const STRANGER: Look = { colour: 0, eyes: "dots", mouth: "smile" };

export function characterOf(id: string): Character | undefined {
  return Object.hasOwn(CAST, id) ? CAST[id] : undefined;
}

export function lookOf(id: string): Look {
  return characterOf(id) ?? STRANGER;
}
