// Numbers and words, as the library's reports write them.

/** As in `+12.0`, and `0.0`. */
export function signed(score: number): string {
  // The library rounds a half to the even digit, and `toFixed` rounds it up. Of the halves, only .25 and .75 are exact.
  const size = (Math.abs(score) % 1 === 0.25 ? Math.abs(score) - 0.05 : Math.abs(score)).toFixed(1);
  return Number(size) === 0 ? size : `${score < 0 ? "-" : "+"}${size}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `wanted` if it is free, and otherwise the first that is free of `numbered(2)`, `numbered(3)` and so on. */
export function firstFree(
  wanted: string,
  taken: string[],
  numbered = (number: number): string => `${wanted} ${number}`,
): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) {
    name = numbered(number);
  }
  return name;
}
