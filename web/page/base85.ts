// Bytes as text that a script element can hold. Base 85 takes a sixteenth less room than Base64.

/** No quotation mark, backslash or `<` is among them. */
const DIGITS = Array.from({ length: 87 }, (_, place) => 35 + place).filter((code) => code !== 60 && code !== 92);

/** Five characters for each four bytes. One more says how many bytes were added to fill the last four. */
export function encode(bytes: Uint8Array): string {
  const filled = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  filled.set(bytes);
  const digits = (word: number): number[] =>
    [4, 3, 2, 1, 0].map((power) => DIGITS[Math.floor(word / 85 ** power) % 85] ?? 0);
  return (
    Array.from(new Uint32Array(filled.buffer), (word) => String.fromCharCode(...digits(word))).join("") +
    (filled.length - bytes.length)
  );
}

export function decode(text: string): Uint8Array<ArrayBuffer> {
  const values = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));
  const words = new Uint32Array((text.length - 1) / 5);
  for (let place = 0; place < text.length - 1; place++) {
    const word = Math.floor(place / 5);
    words[word] = (words[word] ?? 0) * 85 + (values[text.charCodeAt(place)] ?? 0);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text.at(-1)));
}
