// A strategy as circles on a ring, with arrows between them.

import type { JSX } from "preact";
import type { Diagram } from "../engine/protocol.ts";

const RADIUS = 31;
const LINE_HEIGHT = 14;
/** It is generous, since the font is the system's. */
const LETTER_WIDTH = 7;
/** The angle between a straight line from circle to circle and the place where an arrow meets a circle. */
const BEND = 0.42;

type Point = [x: number, y: number];

function step([x, y]: Point, angle: number, length: number): Point {
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/** A rectangle, by its middle and its size. */
interface Box {
  at: Point;
  width: number;
  height: number;
}

/** The path of an arrow, and places for its label, the best first. A loop points away from the middle of the picture. */
function route(from: Point, to: Point): [string, Point[]] {
  if (from === to) {
    const out = from[1] > 1 ? Math.PI / 2 : -Math.PI / 2;
    const [start, end] = [step(from, out - 0.5, RADIUS), step(from, out + 0.5, RADIUS + 3)];
    const controls = [step(from, out - 0.6, RADIUS + 44), step(from, out + 0.6, RADIUS + 44)];
    return [`M${start} C${controls.join(" ")} ${end}`, [42, 30].map((length) => step(from, out, RADIUS + length))];
  }
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const bend = step([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], angle - Math.PI / 2, 38);
  const [start, end] = [step(from, angle - BEND, RADIUS), step(to, angle + Math.PI + BEND, RADIUS + 3)];
  const along = (share: number): Point => {
    const mixed = (axis: 0 | 1): number =>
      (1 - share) ** 2 * start[axis] + 2 * share * (1 - share) * bend[axis] + share ** 2 * end[axis];
    return [mixed(0), mixed(1)];
  };
  return [`M${start} Q${bend} ${end}`, [0.5, 0.35, 0.65, 0.2, 0.8].map(along)];
}

function linesOf(text: string): string[] {
  return text.length > 12 ? text.split(/(?<=,) | (?=\d+%$)/) : [text];
}

/** Takes the first of `places` where `text` covers nothing that is `taken`. */
function takeRoom(text: string, places: Point[], taken: Box[]): Point | undefined {
  const lines = linesOf(text);
  const [width, height] = [LETTER_WIDTH * Math.max(...lines.map((line) => line.length)), LINE_HEIGHT * lines.length];
  const isFree = ([x, y]: Point): boolean =>
    taken.every(
      (box) => 2 * Math.abs(box.at[0] - x) > box.width + width || 2 * Math.abs(box.at[1] - y) > box.height + height,
    );
  const at = places.find(isFree);
  at && taken.push({ at, width, height });
  return at;
}

function Label({ at: [x, y], text }: { at: Point; text: string }): JSX.Element {
  const lines = linesOf(text);
  return (
    <text x={x} y={y - ((lines.length - 1) * LINE_HEIGHT) / 2}>
      {lines.map((line, at) => (
        <tspan key={line} x={x} dy={at ? LINE_HEIGHT : 0}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

export function StrategyDiagram({ diagram: { circles, arrows, start } }: { diagram: Diagram }): JSX.Element {
  const count = circles.length;
  const [ring, first] = [count === 1 ? 0 : 76 + 22 * count, count === 2 ? Math.PI : -Math.PI / 2];
  const centres = circles.map((_, at) => step([0, 0], first + (2 * Math.PI * at) / count, ring));
  const heights = centres.map(([, y]) => y);
  const [top, bottom, half] = [Math.min(...heights) - 90, Math.max(...heights) + 90, Math.max(ring + 60, 180)];
  const nameOf = (circle: number): string => circles[circle]?.name ?? "";
  const inWords = [
    ...circles.filter(({ name, play }) => name !== play).map(({ name, play }) => `State ${name} throws ${play}.`),
    ...arrows.map(({ from, to, when }) => `From ${nameOf(from)} to ${nameOf(to)} after: ${when}.`),
  ];
  const taken = centres.map((at): Box => ({ at, width: 1.8 * RADIUS, height: 1.8 * RADIUS }));
  /** The labels that there is no room for. Their arrows get a number. */
  const footnotes: string[] = [];
  const drawn = arrows.map(({ from, to, when }) => {
    const [path, places] = route(centres[from] ?? [0, 0], centres[to] ?? [0, 0]);
    const at = takeRoom(when, places, taken);
    const text = at ? when : String(footnotes.push(`From ${nameOf(from)} to ${nameOf(to)}: ${when}`));
    return { path, text, at: at ?? takeRoom(text, places, taken) };
  });
  return (
    <figure class="diagram">
      <svg viewBox={`${-half} ${top} ${2 * half} ${bottom - top}`} role="img" aria-label={inWords.join(" ")}>
        <marker id="arrowhead" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="5" markerHeight="5" orient="auto">
          <path d="M0 0L10 5L0 10z" />
        </marker>
        {drawn.map(({ path }) => (
          <path key={path} class="arrow" d={path} marker-end="url(#arrowhead)" />
        ))}
        {drawn.map(({ path, at, text }) => at && <Label key={path} at={at} text={text} />)}
        {circles.map(({ name, thrown, play }, at) => (
          <g key={name} transform={`translate(${centres[at]})`}>
            <title>{`${name}: ${play}`}</title>
            <circle r={RADIUS} />
            {thrown ? (
              <use class="hand" href={`#hand-${thrown}`} x="-19" y="-25" width="42" height="34" />
            ) : (
              <Label at={[0, -7]} text="chance" />
            )}
            <Label at={[0, 15]} text={name.length > 10 ? `${name.slice(0, 9)}…` : name} />
          </g>
        ))}
      </svg>
      <figcaption class="muted">
        {start} Each circle is a throw. After each round, follow the arrow that has that round's result.
        {footnotes.length > 0 && (
          <ol>
            {footnotes.map((footnote) => (
              <li key={footnote}>{footnote}</li>
            ))}
          </ol>
        )}
      </figcaption>
    </figure>
  );
}
