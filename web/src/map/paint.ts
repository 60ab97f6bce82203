// Paints the engine's shapes. Nature is two layers that are kept, with a year's colours between them and its names on top.
import type { MapView, TerrainView } from '../api/types';
import { type Inks, SHALLOWS } from './inks';
import { boxOf, type Frame, letteringAt } from './view';

type Brush = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export const FONT = 'Literata, Georgia, serif';
/** How strongly a value is painted. */
export const FLAT = 0.6;

/** What the colours make of the land: powers wash over its biomes, and values cover them. */
export type Mode = 'plain' | 'political' | 'painted';
export const modeOf = ({ political, areas }: MapView): Mode =>
  political ? 'political' : areas.some(({ outline }) => outline) ? 'painted' : 'plain';

/** Sizes a brush's canvas to a frame, and has it take the page's units. */
export function aim(brush: Brush, { x, y, scale, width, height }: Frame, density: number) {
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (brush.canvas.width !== across || brush.canvas.height !== down)
    Object.assign(brush.canvas, { width: across, height: down });
  const unit = scale * density;
  brush.setTransform(unit, 0, 0, unit, across / 2 - x * unit, down / 2 - y * unit);
  brush.lineJoin = brush.lineCap = 'round';
}

export function lay(brush: Brush, layer: OffscreenCanvas) {
  brush.save();
  brush.resetTransform();
  brush.drawImage(layer, 0, 0);
  brush.restore();
}

function fill(brush: Brush, path: Path2D, colour: string, alpha = 1, rule: CanvasFillRule = 'evenodd') {
  [brush.fillStyle, brush.globalAlpha] = [colour, alpha];
  brush.fill(path, rule);
  brush.globalAlpha = 1;
}

function stroke(brush: Brush, path: Path2D, colour: string, width: number, alpha = 1) {
  [brush.strokeStyle, brush.lineWidth, brush.globalAlpha] = [colour, width, alpha];
  brush.stroke(path);
  brush.globalAlpha = 1;
}

/** Lines thicken more slowly than the land grows. */
const weightAt = ({ scale }: Frame) => scale ** -0.6;

export function paintGround(brush: Brush, frame: Frame, terrain: TerrainView, mode: Mode, inks: Inks) {
  const [[left, top, right, bottom], [wide, tall], { atSea }] = [boxOf(frame), terrain.size, terrain];
  const [coasts, page] = [new Path2D(terrain.coasts), new Path2D(`M0 0H${wide}V${tall}H0z`)];
  brush.fillStyle = atSea ? inks.sea : inks.paper;
  brush.fillRect(left - 2, top - 2, right - left + 4, bottom - top + 4);
  brush.save();
  if (!atSea) brush.clip(page);
  if (terrain.land) fill(brush, page, inks.sea);
  SHALLOWS.forEach((width, at) => stroke(brush, coasts, inks.shallows[at], width * Math.min(1, frame.scale ** -0.35)));
  // A grid, as on a chart, which the land then covers.
  const grid = new Path2D();
  for (let x = Math.ceil(left / 100) * 100; x < right; x += 100) grid.addPath(new Path2D(`M${x} ${top}V${bottom}`));
  for (let y = Math.ceil(top / 100) * 100; y < bottom; y += 100) grid.addPath(new Path2D(`M${left} ${y}H${right}`));
  stroke(brush, grid, inks.line, 0.7 / frame.scale, 0.11);
  fill(brush, new Path2D(terrain.land), inks.paper);
  for (const [colour, outline] of mode === 'painted' ? [] : terrain.tints)
    fill(brush, new Path2D(outline), inks.tint(colour), mode === 'political' ? 0.7 : 1);
  brush.restore();
  if (!atSea && terrain.land) stroke(brush, page, inks.line, 1.2 / frame.scale);
}

export function paintRelief(brush: Brush, frame: Frame, terrain: TerrainView, mode: Mode, inks: Inks) {
  brush.save();
  brush.clip(new Path2D(terrain.land), 'evenodd');
  fill(brush, new Path2D(terrain.rivers), inks.river, 1, 'nonzero');
  brush.restore();
  stroke(brush, new Path2D(terrain.coasts), inks.line, 0.9 * weightAt(frame));

  const pictures = terrain.pictures.map(({ high, strength, strokes }) => ({
    strength,
    strokes: (high || mode !== 'painted' ? strokes : []).map(([data, colour, width]) => ({
      path: new Path2D(data),
      colour: colour === 'none' ? undefined : inks.picture(colour),
      width: width * Math.min(1, frame.scale ** -0.25),
    })),
  }));
  const [[left, top, right, bottom], page] = [boxOf(frame), brush.getTransform()];
  for (const [picture, [x, y], size] of terrain.relief) {
    if (x + size < left || x - size > right || y + size < top || y - 2.5 * size > bottom) continue;
    brush.transform(size / 10, 0, 0, size / 10, x, y);
    for (const { path, colour, width } of pictures[picture].strokes) {
      if (colour) fill(brush, path, colour);
      if (width) stroke(brush, path, inks.pen, width, pictures[picture].strength);
    }
    brush.setTransform(page);
  }
}

/** A power is washed lightly, and more strongly just within its border. A value is painted flat. */
export function paintAreas(brush: Brush, frame: Frame, { areas, political }: MapView, inks: Inks) {
  const [weight, [left, top, right, bottom]] = [Math.min(1.3, weightAt(frame)), boxOf(frame)];
  for (const { bounds, ...area } of areas) {
    if (!bounds || bounds[0] > right || bounds[1] > bottom || bounds[2] < left || bounds[3] < top) continue;
    const [outline, colour] = [new Path2D(area.outline), inks.wash(area.colour)];
    fill(brush, outline, colour, political ? inks.share : FLAT);
    if (!political) continue;
    brush.save();
    brush.clip(outline, 'evenodd');
    brush.lineJoin = 'bevel';
    const rough = frame.scale < 1.7 ? new Path2D(area.rough) : outline;
    stroke(brush, rough, colour, 11 * weight, 0.17);
    stroke(brush, rough, colour, 4.2 * weight, 0.4);
    brush.restore();
  }
}

export function paintWays(brush: Brush, frame: Frame, { borders, roads }: MapView, inks: Inks) {
  const weight = weightAt(frame);
  brush.save();
  brush.lineCap = 'butt';
  brush.setLineDash([1.3 * weight, 1.5 * weight]);
  stroke(brush, new Path2D(borders), inks.line, 1.05 * weight, 0.9);
  brush.setLineDash([3.4 * weight, 1.8 * weight]);
  stroke(brush, new Path2D(roads), inks.road, 0.95 * weight);
  brush.restore();
}

export function paintNames(brush: Brush, frame: Frame, { areas, marks, labels }: MapView, inks: Inks) {
  const disc = ([x, y]: number[], radius: number) => {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return path;
  };
  for (const { at, radius, rank, area } of marks) {
    // A coloured mark is larger, or its colour could not be told.
    const ring = disc(at, area === null || !rank ? radius : radius + 0.9 * letteringAt(frame.scale));
    fill(brush, ring, area === null ? inks.mark : inks.wash(areas[area].colour));
    stroke(brush, ring, inks.name, 0.8 * letteringAt(frame.scale));
    if (rank === 0) fill(brush, disc(at, radius * 0.52), area === null ? inks.capital : inks.name);
    else if (rank === 1 && area === null) fill(brush, disc(at, radius * 0.4), inks.name);
  }

  // Text is set in pixels, since a browser spaces a tiny font badly and then magnifies that.
  const [page, { scale }] = [brush.getTransform(), frame];
  for (const { lines, size, at, half, along, side, area, mark } of labels) {
    const [dx, dy] = along.map((part) => part / scale);
    // Literata is a broad face, and the engine leaves room for a narrower one.
    const [pixels, room] = [size * scale * 0.94, 2 * half[0] * scale];
    const spacing = area === null ? 0 : pixels * 0.2;
    brush.transform(dx, dy, -dy, dx, ...at);
    brush.font = `${mark !== null && marks[mark].rank ? 470 : 680} ${pixels.toFixed(1)}px ${FONT}`;
    brush.letterSpacing = `${spacing.toFixed(1)}px`;
    brush.textAlign = (['right', 'center', 'left'] as const)[side + 1];
    brush.fillStyle = area === null ? inks.name : inks.title(areas[area].colour);
    [brush.strokeStyle, brush.lineWidth] = [inks.halo, 2.4 + pixels * 0.1];
    lines.forEach((line, row) => {
      const [x, y] = [spacing / 2 - (side * room) / 2, size * scale * (0.33 + 1.15 * (row - (lines.length - 1) / 2))];
      brush.globalAlpha = 0.8;
      brush.strokeText(line, x, y, room);
      brush.globalAlpha = 1;
      brush.fillText(line, x, y, room);
    });
    brush.setTransform(page);
  }
}
