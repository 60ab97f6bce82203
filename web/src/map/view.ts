// Which part of a map is in view, and what lies under a point of it.
import type { MapLabel, MapView, Whereabouts } from '../api/types';
import type { View } from '../parts/Surface.svelte';

export type Point = [number, number];
/** Left, top, right and bottom. */
export type Box = [number, number, number, number];

/** A view, with its size in pixels. */
export interface Frame extends View {
  width: number;
  height: number;
}

/** In pixels to a unit of the page. */
export const CLOSEST = 12;

export const holding = ([left, top, right, bottom]: Box, [width, height]: Point): View => ({
  x: (left + right) / 2,
  y: (top + bottom) / 2,
  scale: Math.min(width / (right - left), height / (bottom - top)),
});

export const grown = ([left, top, right, bottom]: Box, by: number): Box => [
  left - by,
  top - by,
  right + by,
  bottom + by,
];

/** A view of something and its surroundings, no closer than a scale. */
export function around({ bounds }: Whereabouts, size: Point, closest: number): View {
  const view = holding(grown(bounds, 20), size);
  return { ...view, scale: Math.min(view.scale, closest) };
}

/** The nearest view that shows no more beyond the page than it must. */
export function held(view: View, page: Point, [width, height]: Point): Frame {
  const scale = Math.max(holding([0, 0, ...page], [width, height]).scale, Math.min(view.scale, CLOSEST));
  const within = (at: number, side: number, half: number) =>
    side <= 2 * half ? side / 2 : Math.min(Math.max(at, half), side - half);
  const [x, y] = [within(view.x, page[0], width / scale / 2), within(view.y, page[1], height / scale / 2)];
  return { x, y, scale, width, height };
}

export const onScreen = ({ x, y, scale, width, height }: Frame, at: Point): Point => [
  (at[0] - x) * scale + width / 2,
  (at[1] - y) * scale + height / 2,
];

export function boxOf({ x, y, scale, width, height }: Frame): Box {
  const [across, down] = [width / scale / 2, height / scale / 2];
  return [x - across, y - down, x + across, y + down];
}

/** Names grow far more slowly than the land does, and in steps, so that most changes of view leave them where they are. */
export const letteringAt = (scale: number) => Math.min(8, 2 ** (Math.round(6 * Math.log2(1.28 / scale ** 0.8)) / 6));

function covers({ at, half, along: [dx, dy] }: MapLabel, point: Point) {
  const [x, y] = [point[0] - at[0], point[1] - at[1]];
  return Math.abs(x * dx + y * dy) <= half[0] && Math.abs(y * dx - x * dy) <= half[1];
}

let probe: OffscreenCanvasRenderingContext2D | undefined;

/** The place within `reach` of a point, or named there, and the area that it is in. */
export function thingsAt({ marks, labels, areas }: MapView, point: Point, reach: number) {
  const gaps = marks.map(({ at, radius }) => Math.hypot(at[0] - point[0], at[1] - point[1]) - radius);
  const nearest = Math.min(...gaps);
  const label = labels.find((label) => covers(label, point));
  const mark = marks.at(label?.mark ?? (nearest <= reach ? gaps.indexOf(nearest) : marks.length));
  const context = (probe ??= new OffscreenCanvas(1, 1).getContext('2d')!);
  const [x, y] = point;
  const holds = ([left, top, right, bottom]: Box) => left <= x && x <= right && top <= y && y <= bottom;
  const inside = () =>
    areas.find(
      ({ outline, bounds }) => bounds && holds(bounds) && context.isPointInPath(new Path2D(outline), x, y, 'evenodd'),
    );
  return { mark, area: areas.at(mark?.area ?? label?.area ?? areas.length) ?? inside() };
}
