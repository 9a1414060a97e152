import { DRAWINGS, type Kind } from './drawings.ts';
import type { Colour } from './palette.ts';

/** A square SVG with a margin, so that a card may crop it to 3:4. */
export function drawPicture({ kind, colour }: { kind: Kind; colour: Colour }): string {
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="480" viewBox="-15 -15 230 230" stroke-linecap="round" stroke-linejoin="round">',
    `<rect x="-15" y="-15" width="230" height="230" fill="${colour.backdrop}"/>`,
    '<circle cx="100" cy="100" r="78" fill="#fff" opacity=".45"/>',
    ...DRAWINGS[kind](colour),
    '</svg>',
  ].join('');
}
