export { startDemo } from './demo/demo.ts';
export { type Platform, startPlatform } from './server/platform.ts';
export type { Role } from './server/roles.ts';
export { readKafkaSettings } from './shop/kafka-settings.ts';
export { openShop, type Shop } from './shop/shop.ts';
