// A strategy as circles on a ring, with arrows between them.

import type { JSX } from "preact";
import type { Diagram } from "../engine/protocol.ts";

const RADIUS = 31;
const LINE_HEIGHT = 14;
/** The angle between a straight line from circle to circle and the place where an arrow meets a circle. */
const BEND = 0.42;

type Point = [x: number, y: number];

function step([x, y]: Point, angle: number, length: number): Point {
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/** The path of an arrow, and the middle of its label. A loop points away from the middle of the picture. */
function route(from: Point, to: Point): [string, Point] {
  if (from === to) {
    const out = from[1] > 1 ? Math.PI / 2 : -Math.PI / 2;
    const [start, end] = [step(from, out - 0.5, RADIUS), step(from, out + 0.5, RADIUS + 3)];
    const controls = [step(from, out - 0.6, RADIUS + 44), step(from, out + 0.6, RADIUS + 44)];
    return [`M${start} C${controls.join(" ")} ${end}`, step(from, out, RADIUS + 42)];
  }
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const middle: Point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  const [start, end] = [step(from, angle - BEND, RADIUS), step(to, angle + Math.PI + BEND, RADIUS + 3)];
  return [`M${start} Q${step(middle, angle - Math.PI / 2, 38)} ${end}`, step(middle, angle - Math.PI / 2, 26)];
}

function Label({ at: [x, y], text }: { at: Point; text: string }): JSX.Element {
  const lines = text.length > 16 ? text.split(/(?<=,) /) : [text];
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
  const [ring, first] = [count === 1 ? 0 : 66 + 20 * count, count === 2 ? Math.PI : -Math.PI / 2];
  const centres = circles.map((_, at) => step([0, 0], first + (2 * Math.PI * at) / count, ring));
  const heights = centres.map(([, y]) => y);
  const [top, bottom, half] = [Math.min(...heights) - 90, Math.max(...heights) + 90, Math.max(ring + 60, 180)];
  const nameOf = (circle: number): string => circles[circle]?.name ?? "";
  const inWords = [
    ...circles.filter(({ name, play }) => name !== play).map(({ name, play }) => `State ${name} throws ${play}.`),
    ...arrows.map(({ from, to, when }) => `From ${nameOf(from)} to ${nameOf(to)} after: ${when}.`),
  ];
  return (
    <figure class="diagram">
      <svg viewBox={`${-half} ${top} ${2 * half} ${bottom - top}`} role="img" aria-label={inWords.join(" ")}>
        <marker id="arrowhead" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="5" markerHeight="5" orient="auto">
          <path d="M0 0L10 5L0 10z" />
        </marker>
        {arrows.map(({ from, to, when }) => {
          const [path, label] = route(centres[from] ?? [0, 0], centres[to] ?? [0, 0]);
          return (
            <g key={`${from} ${to}`}>
              <path class="arrow" d={path} marker-end="url(#arrowhead)" />
              <Label at={label} text={when} />
            </g>
          );
        })}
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
      </figcaption>
    </figure>
  );
}
