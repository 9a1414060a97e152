export { startDemo } from './demo/demo.ts';
export { type Platform, type Role, startPlatform } from './server/platform.ts';
export { readKafkaSettings } from './shop/kafka-settings.ts';
export { openShop, type Shop } from './shop/shop.ts';
