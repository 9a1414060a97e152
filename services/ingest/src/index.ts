export { ingestRoutes } from './http/routes.ts';
export * from './import/index.ts';
export { createIntake, type Intake } from './intake.ts';
export { createClient as createKafkaClient, type KafkaSettings, kafkajs } from './kafka/client.ts';
export { startKafkaIngest } from './kafka/kafka-ingest.ts';
