/** Draws marks on a canvas over a plot, in the plot's own coordinates. */

import { glide, rowAt } from "../timeline.js";
import { color, theme } from "./theme.js";

/** @import { Point, Span, Style, Track } from "../types.js" */
/**
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 * @typedef {{box: Box, x: Span, y: Span, logX: boolean, logY: boolean}} Frame  Log spans hold logs.
 * @typedef {{width?: number, alpha?: number, dash?: number[]}} Stroke
 */

const FAR = 20_000; // pixels; a canvas loses its accuracy far beyond its edge
const OUTLINES = [
  null,
  [
    [-0.9, -0.9],
    [0.9, -0.9],
    [0.9, 0.9],
    [-0.9, 0.9],
  ],
  [
    [0, -1.3],
    [1.3, 0],
    [0, 1.3],
    [-1.3, 0],
  ],
  [
    [0, -1.35],
    [1.25, 0.9],
    [-1.25, 0.9],
  ],
  [
    [0, 1.35],
    [1.25, -0.9],
    [-1.25, -0.9],
  ],
  [
    [-0.45, -1.2],
    [0.45, -1.2],
    [0.45, -0.45],
    [1.2, -0.45],
    [1.2, 0.45],
    [0.45, 0.45],
    [0.45, 1.2],
    [-0.45, 1.2],
    [-0.45, 0.45],
    [-1.2, 0.45],
    [-1.2, -0.45],
    [-0.45, -0.45],
  ],
  Array.from({ length: 10 }, (_, i) => {
    const [radius, angle] = [i % 2 ? 0.55 : 1.35, (i * Math.PI) / 5];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  }),
];
export const STAR = 6;

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Box[]} taken  Where a label would cover something.
   */
  constructor(context, frame, taken) {
    this.context = context;
    this.frame = frame;
    this.taken = taken;
    this.unit = theme().unit;
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  pixel([x, y]) {
    const { box, x: xs, y: ys, logX, logY } = this.frame;
    const across = ((logX ? Math.log10(Math.max(x, 1e-300)) : x) - xs[0]) / (xs[1] - xs[0]) - 0.5;
    const up = ((logY ? Math.log10(Math.max(y, 1e-300)) : y) - ys[0]) / (ys[1] - ys[0]) - 0.5;
    const shrink = Math.max(
      1,
      (Math.abs(across) * box.width) / FAR,
      (Math.abs(up) * box.height) / FAR,
    );
    return [
      box.left + (0.5 + across / shrink) * box.width,
      box.top + (0.5 - up / shrink) * box.height,
    ];
  }

  /** @param {Point} pixel */
  inside([x, y]) {
    const { left, top, width, height } = this.frame.box;
    return x >= left - 1 && x <= left + width + 1 && y >= top - 1 && y <= top + height + 1;
  }

  /**
   * Lines through each list of points, cut off at the axes.
   * @param {Point[][]} lines
   * @param {string} ink
   * @param {Stroke} [stroke]
   */
  lines(lines, ink, { width = 2, alpha = 1, dash = [] } = {}) {
    this.#clipped(ink, alpha, (context) => {
      for (const points of lines) {
        let [lastX, lastY, length] = [Infinity, Infinity, 0];
        // Newest first: where a run scribbles over the same place for ever, its oldest part is spared.
        for (let i = points.length - 1; i >= 0 && length < 12_000 * this.unit; i--) {
          const [x, y] = this.pixel(points[i]);
          const moved = Math.abs(x - lastX) + Math.abs(y - lastY);
          if (moved === Infinity) context.moveTo(x, y);
          else if (moved < 2 && i > 0) continue;
          else context.lineTo(x, y);
          if (moved < Infinity && this.inside([x, y])) length += Math.min(moved, 600);
          [lastX, lastY] = [x, y];
        }
      }
      context.lineWidth = width * this.unit;
      context.lineJoin = "bevel";
      context.setLineDash(dash.map((part) => part * this.unit));
      context.stroke();
    });
  }

  /**
   * Rectangles, each given by two opposite corners in pixels.
   * @param {[Point, Point][]} corners
   * @param {string} ink
   * @param {number} alpha
   */
  patches(corners, ink, alpha) {
    this.#clipped(ink, alpha, (context) => {
      for (const [[x, y], [u, v]] of corners) context.fillRect(x, y, u - x, v - y);
    });
  }

  /**
   * @param {Point} point
   * @param {Style} style
   * @param {{size?: number, hollow?: boolean}} [look]
   */
  marker(point, style, { size = 7.5, hollow = false } = {}) {
    const [x, y] = this.pixel(point);
    if (!this.inside([x, y])) return;
    const [context, radius, outline] = [this.context, size * this.unit, OUTLINES[style.shape]];
    context.beginPath();
    if (outline) for (const [u, v] of outline) context.lineTo(x + u * radius, y + v * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.closePath();
    context.lineWidth = (hollow ? 2 : 3) * this.unit;
    context.strokeStyle = color(hollow ? style.color : "card");
    context.fillStyle = color(style.color);
    if (hollow || size > 4) context.stroke();
    if (!hollow) context.fill();
    if (size > 4)
      this.taken.push({ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /**
   * An arrow between two pixels.
   * @param {Point} from
   * @param {Point} to
   * @param {string} ink
   */
  arrow([x, y], [u, v], ink) {
    const [context, head] = [this.context, 11 * this.unit];
    const angle = Math.atan2(v - y, u - x);
    /** @type {(turn: number) => Point} */
    const back = (turn) => [u - head * Math.cos(angle + turn), v - head * Math.sin(angle + turn)];
    context.strokeStyle = context.fillStyle = color(ink);
    context.lineWidth = 3 * this.unit;
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo((u + 3 * back(0)[0]) / 4, (v + 3 * back(0)[1]) / 4);
    context.stroke();
    context.beginPath();
    for (const corner of [[u, v], back(0.5), back(-0.5)]) context.lineTo(corner[0], corner[1]);
    context.fill();
  }

  /**
   * Words beside a pixel, on the first side where they cover nothing and stay in the plot.
   * @param {string} text
   * @param {Point} pixel
   * @param {string} ink
   * @param {Point} [side]  The direction to try first.
   */
  label(text, [x, y], ink, side = [1, -1]) {
    const { context, frame } = this;
    const { font, family } = theme();
    context.font = `600 ${font}px ${family}`;
    const [width, height, gap] = [context.measureText(text).width, font * 1.15, 9 * this.unit];
    const [a, b] = side;
    const sides = [
      side,
      [-a, b],
      [a, -b],
      [-a, -b],
      [1.4, 0],
      [-1.4, 0],
      [a, 3 * b],
      [a, -3 * b],
      [-a, 3 * b],
      [-a, -3 * b],
    ];
    /** @type {(at: number, from: number, room: number) => number} */
    const within = (at, from, room) => Math.max(from, Math.min(at, from + room));
    const places = sides.map(([u, v]) => ({
      left: within(
        x + u * gap + ((Math.sign(u) - 1) * width) / 2,
        frame.box.left,
        frame.box.width - width,
      ),
      top: within(
        y + v * gap * 0.8 + ((Math.sign(v) - 1) * height) / 2,
        frame.box.top,
        frame.box.height - height,
      ),
      width,
      height,
    }));
    const place = places.find((box) => !this.taken.some((other) => overlap(box, other)));
    if (!place) return;
    this.taken.push(place);
    context.textBaseline = "middle";
    context.lineJoin = "round";
    context.lineWidth = 4 * this.unit;
    context.strokeStyle = color("card");
    context.fillStyle = color(ink);
    context.strokeText(text, place.left, place.top + height / 2);
    context.fillText(text, place.left, place.top + height / 2);
  }

  /**
   * The way that a run has come by this time, with a dot at each early step. Returns where it is.
   * @param {Track} track
   * @param {number} time
   * @param {Stroke & {dots?: boolean}} [stroke]
   */
  trail({ times, points, style }, time, { dots = true, ...stroke } = {}) {
    const here = glide(times, points, time);
    const past = points.slice(0, rowAt(times, time) + 1);
    this.lines([[...past, here]], style.color, stroke);
    if (dots) for (const point of past.slice(0, 30)) this.marker(point, style, { size: 3 });
    return here;
  }

  /**
   * A run's marker or, if it has left the plot, an arrow at the edge. Returns the pixel shown.
   * @param {Point} point
   * @param {Style} style
   * @returns {Point}
   */
  ball(point, style, size = 7.5) {
    const [x, y] = this.pixel(point);
    this.marker(point, style, { size });
    if (this.inside([x, y])) return [x, y];
    const { left, top, width, height } = this.frame.box;
    const [u, v] = [
      Math.max(left, Math.min(x, left + width)),
      Math.max(top, Math.min(y, top + height)),
    ];
    const reach = (22 * this.unit) / Math.hypot(x - u, y - v);
    /** @type {Point} */
    const tail = [u - (x - u) * reach, v - (y - v) * reach];
    this.arrow(tail, [u, v], style.color);
    return tail;
  }

  /**
   * @param {string} ink
   * @param {number} alpha
   * @param {(context: CanvasRenderingContext2D) => void} draw
   */
  #clipped(ink, alpha, draw) {
    const { context, frame } = this;
    context.save();
    context.beginPath();
    context.rect(frame.box.left, frame.box.top, frame.box.width, frame.box.height);
    context.clip();
    context.beginPath();
    context.globalAlpha = alpha;
    context.strokeStyle = context.fillStyle = color(ink);
    draw(context);
    context.restore();
  }
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  const across = a.left < b.left + b.width && b.left < a.left + a.width;
  return across && a.top < b.top + b.height && b.top < a.top + a.height;
}
