export { type DemoProduct, findProduct, PICTURES_PATH, PRODUCTS } from './catalogue.ts';
export { BOOSTED } from './cheat.ts';
export { drawPicture } from './pictures/picture.ts';
export { trafficBetween } from './traffic.ts';
export { inventVisitor, PRODUCTS_SEEN, respondToList } from './visit.ts';
