import type { Colour } from './palette.ts';

/** The parts are drawn in a square of 200, with the garment centred on x = 100. */
export type Drawing = (colour: Colour) => string[];

const BRASS = '#d9b970';
const SOLE = '#e8dcc4';
const LEATHER = '#4a382c';

const shape = (fill: string, path: string) => `<path fill="${fill}" d="${path}"/>`;
const line = (stroke: string, path: string, width = 1.2) =>
  `<path fill="none" stroke="${stroke}" stroke-width="${width}" d="${path}"/>`;
const buttons = (fill: string, x: number, ...ys: number[]) =>
  ys.map((y) => `<circle fill="${fill}" cx="${x}" cy="${y}" r="2"/>`).join('');
const mirrored = (...parts: string[]) =>
  `${parts.join('')}<g transform="matrix(-1 0 0 1 200 0)">${parts.join('')}</g>`;

const longSleeved = ({ main, shade }: Colour) => [
  mirrored(
    shape(main, 'M101 44H84L60 53Q50 57 47 70L32 143 48 147 66 86 65 158H101Z'),
    shape(shade, 'M32 143 48 147 46 156 31 152ZM66 86 68 68 71 158H65Z'),
  ),
];
const hem = ({ shade }: Colour) => shape(shade, 'M65 155H135L133 166H67Z');
const neckline = ({ shade }: Colour) => shape(shade, 'M82 44Q100 39 118 44 115 62 100 62T82 44Z');

export const DRAWINGS = {
  tee: (c) => [
    mirrored(
      shape(c.main, 'M101 44H83L56 54 33 86 54 99 65 84 63 162H101Z'),
      line(c.shade, 'M37 82 57 94M65 84 62 54'),
    ),
    neckline(c),
    line(c.shade, 'M65 156H135'),
    line(c.detail, 'M66 100H134M66 110H134M66 120H134', 3),
  ],
  shirt: (c) => [
    ...longSleeved(c),
    shape(c.main, 'M65 157H135Q100 178 65 157Z'),
    shape(c.shade, 'M96 56H104V167H96Z'),
    mirrored(shape(c.shade, 'M101 38H86L78 49 88 67 101 55Z'), line(c.detail, 'M86 39 100 55 88 67 78 49')),
    line(c.detail, 'M111 79H126V94L118.5 98 111 94Z'),
    buttons(c.detail, 100, 72, 92, 112, 132, 152),
  ],
  knit: (c) => [
    ...longSleeved(c),
    hem(c),
    neckline(c),
    ...[82, 100, 118].map((x) =>
      line(c.shade, `M${x} 70${'q7 7 0 13t0 13'.repeat(3)}M${x} 70${'q-7 7 0 13t0 13'.repeat(3)}`, 2),
    ),
  ],
  hoodie: (c) => [
    ...longSleeved(c),
    hem(c),
    shape(c.shade, 'M75 50Q76 24 100 24T125 50Q118 66 100 70 82 66 75 50ZM84 120H116L126 146H74Z'),
    shape('#0003', 'M86 46Q88 34 100 34T114 46Q110 58 100 64 90 58 86 46Z'),
    mirrored(line(c.detail, 'M94 68 92 96', 2)),
  ],
  coat: (c) => [
    mirrored(
      shape(c.main, 'M101 26H86L64 35Q55 39 53 52L41 128 56 131 70 68 72 98 60 180H101Z'),
      shape(c.shade, 'M101 22H87L76 42 84 46 78 53 101 88Z'),
      line(c.detail, 'M80 120 74 140M43 120 57 123M87 24 100 62'),
      buttons(c.detail, 89, 84, 116, 134),
    ),
    shape(c.shade, 'M71 95H129V104H71Z'),
    line(c.detail, 'M100 62V179'),
    line(BRASS, 'M95 94H105V105H95Z', 2),
  ],
  puffer: (c) => [
    mirrored(
      shape(c.main, 'M101 46H80Q52 50 44 72 32 104 30 146L50 150 61 104 60 156Q60 163 68 163H101Z'),
      shape(c.shade, 'M101 32H85Q79 32 79 40V52L101 58ZM32 146 48 149 47 157 32 154Z'),
      line(
        c.shade,
        'M100 80Q80 83 64 77L45 70M100 101Q80 104 61 99L37 94M100 122Q80 125 61 120M55 124 33 119M100 143Q80 146 61 141M61 104 66 58',
        2,
      ),
    ),
    line(c.detail, 'M100 33V162', 2),
  ],
  dress: (c) => [
    mirrored(
      shape(c.main, 'M101 46 86 24 74 28 60 50 72 58 77 52 83 84Q62 124 52 170 76 180 101 179Z'),
      shape(c.shade, 'M89 90 70 175 80 177Z'),
    ),
    shape(c.shade, 'M86 24Q100 29 114 24L100 47ZM82 80H118L120 89H80ZM100 92 96 179H104Z'),
    buttons(c.detail, 100, 55, 64, 73),
  ],
  skirt: (c) => [
    mirrored(
      shape(c.main, 'M101 48H74L44 156Q72 167 101 166Z'),
      shape(c.shade, 'M79 52 54 159 62 162ZM87 52 73 164 81 165ZM96 52 91 166H98Z'),
    ),
    shape(c.shade, 'M75 38H125L127 51H73Z'),
    buttons(BRASS, 100, 44.5),
  ],
  trousers: (c) => [
    mirrored(
      shape(c.main, 'M101 32H71Q64 60 63 90L59 176H91L101 76Z'),
      shape(c.shade, 'M101 25H72L70 35H101ZM59 169H92L91 177H59Z'),
      line(c.detail, 'M83 36Q82 51 68 53M79 26V36'),
      line(c.shade, 'M81 68 75 166'),
    ),
    line(c.detail, 'M100 36V72M107 36V58Q107 65 100 66'),
    buttons(BRASS, 100, 30),
  ],
  sneakers: (c) => [
    shape(c.main, 'M34 126Q30 100 37 78 56 94 76 74L85 68Q106 96 140 104 168 109 168 128Z'),
    shape(c.shade, 'M34 126Q30 100 37 78L48 85Q46 106 58 126ZM142 104Q168 109 168 128H132Q132 112 142 104Z'),
    line(c.detail, 'M91 79 83 87M101 88 93 96M112 95 105 103M123 100 117 108', 3),
    shape(SOLE, 'M31 124H170Q173 140 160 140H38Q29 140 31 124Z'),
    line(c.shade, 'M33 133H169M38 140H160'),
  ],
  boots: (c) => [
    line(c.shade, 'M63 48V36H70V48', 3),
    shape(c.main, 'M56 46 106 50Q102 96 118 110 130 119 146 123 160 128 158 146H52Q48 122 55 104Z'),
    shape(c.shade, 'M70 47 93 49 90 98Q81 110 73 98Z'),
    line(c.detail, 'M54 114Q74 116 78 142M134 121Q126 130 128 143'),
    shape(LEATHER, 'M51 144H160V154H104L84 151V160H53Z'),
  ],
  tote: (c) => [
    line(c.shade, 'M84 80Q82 30 104 32T122 80', 4),
    shape(c.main, 'M48 76H152L143 166H57Z'),
    shape(c.shade, 'M55 146H145L143 166H57Z'),
    line(c.detail, 'M78 98V76Q78 34 100 34T122 76V98', 4),
    mirrored(buttons(BRASS, 78, 96)),
    line(c.shade, 'M86 110H114V132H86Z'),
  ],
  handbag: (c) => [
    line(c.shade, 'M72 84Q72 42 100 42T128 84', 6),
    shape(c.main, 'M58 80H142Q148 80 149 88L156 144Q157 156 144 156H56Q43 156 44 144L51 88Q52 80 58 80Z'),
    shape(c.shade, 'M58 80H142Q148 80 149 88L151 108Q128 126 100 126T49 108L51 88Q52 80 58 80Z'),
    line(c.detail, 'M55 105Q76 120 100 120T145 105', 0.8),
    shape(BRASS, 'M92 116H108V133H92Z'),
    buttons(c.shade, 100, 125),
  ],
  backpack: (c) => [
    line(c.shade, 'M89 44Q89 28 100 28T111 44', 4),
    mirrored(shape(c.shade, 'M60 112H52Q47 112 47 120V152Q47 160 60 160Z')),
    shape(c.main, 'M57 84Q57 40 100 40T143 84V156Q143 168 130 168H70Q57 168 57 156Z'),
    shape(c.shade, 'M76 112H124Q130 112 130 118V150Q130 156 124 156H76Q70 156 70 150V118Q70 112 76 112Z'),
    line(c.detail, 'M66 96V84Q66 50 100 50T134 84V96M76 123H124M116 123V132'),
    shape(BRASS, 'M100 72 110 82 100 92 90 82Z'),
  ],
  cap: (c) => [
    shape(c.main, 'M40 122Q36 64 88 62 132 62 137 112Z'),
    shape(
      c.shade,
      'M40 122Q92 104 137 108 160 116 172 134 146 146 122 134 96 120 40 127ZM82 63Q88 54 95 63Z',
    ),
    line(c.shade, 'M88 63Q66 80 70 114M88 63Q108 78 110 108'),
    buttons(c.detail, 58, 90),
    buttons(c.detail, 89, 86),
    line(c.detail, 'M108 120Q140 114 160 132', 0.8),
  ],
  scarf: (c) => [
    shape(c.shade, 'M104 60H132L138 148H108Z'),
    line(c.shade, 'M111 148v10m6-10v10m6-10v10m6-10v10m6-10v10', 2),
    shape(c.main, 'M62 44Q100 24 138 44 146 62 134 74 116 84 100 84L97 166H63L70 76Q54 62 62 44Z'),
    shape(c.shade, 'M76 46Q100 36 124 46 100 64 76 46Z'),
    line(c.shade, 'M70 76Q84 84 100 84'),
    line(c.detail, 'M67 140H96M66 149H96M110 126H135M110 134H136', 3),
    line(c.main, 'M66 166v10m7-10v10m7-10v10m7-10v10m7-10v10', 2),
  ],
} satisfies Record<string, Drawing>;

export type Kind = keyof typeof DRAWINGS;
