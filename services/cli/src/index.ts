export { type Platform, type Role, startPlatform } from './server/platform.ts';
export { openShop, type Shop } from './shop/shop.ts';
