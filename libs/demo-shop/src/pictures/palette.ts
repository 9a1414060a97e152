export interface Colour {
  name: string;
  korean: string;
  main: string;
  /** For linings, ribs and whatever lies behind. */
  shade: string;
  /** For seams and buttons. */
  detail: string;
  backdrop: string;
}

const colour = (name: string, korean: string, hexes: string): Colour => {
  const [main = '', shade = '', detail = '', backdrop = ''] = hexes.split(' ');
  return { name, korean, main, shade, detail, backdrop };
};

export const COLOURS = [
  colour('Camel', '카멜', '#c4935f #a87848 #6f4b28 #f5ede2'),
  colour('Navy', '네이비', '#34456b #253352 #9fb0d3 #e6ebf3'),
  colour('Sage', '세이지', '#93a88a #778d6f #4c5f46 #edf1e8'),
  colour('Ivory', '아이보리', '#fbf6ea #e6dcc6 #b0a283 #ddd5c8'),
  colour('Brick', '브릭', '#bd6248 #9e4c36 #f3cdb9 #f8e9e1'),
  colour('Charcoal', '차콜', '#45474e #313339 #a5a8b1 #ebebed'),
  colour('Rose', '로즈', '#dfa3a2 #c78787 #8f5557 #faeeec'),
  colour('Sky', '스카이', '#9dbcd9 #7fa1c2 #4a6b8d #ecf3f9'),
  colour('Mustard', '머스터드', '#dbab48 #bf8f31 #7d5a15 #faf2dd'),
  colour('Forest', '포레스트', '#3c6455 #2b4c40 #a5c6b6 #e5eee9'),
  colour('Wine', '와인', '#7d3448 #612536 #dba6b3 #f4e7e9'),
  colour('Lilac', '라일락', '#b4a4d0 #9987b9 #63538a #f1edf8'),
];
