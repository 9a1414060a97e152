# npm run compose:env -- Asia/Seoul    writes .env with the shop's time zone and fresh secrets
# docker compose up --detach --wait
name: bestboard

x-server: &server
  restart: unless-stopped
  stop_grace_period: 1m
  logging:
    driver: local

x-health: &health
  interval: 10s
  timeout: 10s
  start_period: 2m

x-settings: &settings
  BESTBOARD_TIME_ZONE: ${BESTBOARD_TIME_ZONE:?run npm run compose:env}
  BESTBOARD_INGEST_KEY: ${BESTBOARD_INGEST_KEY:?run npm run compose:env}
  BESTBOARD_ADMIN_KEY: ${BESTBOARD_ADMIN_KEY:?run npm run compose:env}
  BESTBOARD_SEGMENT_SECRET: ${BESTBOARD_SEGMENT_SECRET:-}
  BESTBOARD_SHOPIFY_SECRET: ${BESTBOARD_SHOPIFY_SECRET:-}
  DATABASE_URL: postgresql://bestboard:${POSTGRES_PASSWORD:?run npm run compose:env}@postgres/bestboard
  REDIS_URL: redis://:${REDIS_PASSWORD:?run npm run compose:env}@redis
  UNLEASH_URL: http://unleash:4242/api
  UNLEASH_API_TOKEN: &api-token default:production.${UNLEASH_API_SECRET:?run npm run compose:env}

services:
  bestboard:
    <<: *server
    build: .
    command: [serve]
    init: true
    environment:
      <<: *settings
      KAFKA_BROKERS: kafka:19092
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["bestboard:/data"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      kafka: { condition: service_healthy }
      flags: { condition: service_completed_successfully }

  # Makes the flags that are missing and exits, so the server itself never holds the admin token.
  flags:
    build: .
    command: [flags, create]
    environment:
      <<: *settings
      UNLEASH_ADMIN_TOKEN: &admin-token "*:*.${UNLEASH_ADMIN_SECRET:?run npm run compose:env}"
    healthcheck:
      disable: true
    depends_on:
      unleash: { condition: service_healthy }

  postgres:
    <<: *server
    image: postgres:17.10-bookworm
    command: >-
      postgres -c shared_buffers=1GB -c max_wal_size=8GB -c checkpoint_timeout=15min -c jit=off
      -c max_connections=200 -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 512mb
    environment:
      POSTGRES_USER: bestboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run npm run compose:env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    configs:
      - source: unleash-database
        target: /docker-entrypoint-initdb.d/unleash.sql
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      # By TCP, as the temporary server of the first start already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=bestboard]

  redis:
    <<: *server
    image: redis:8.8.0-trixie
    command: >-
      redis-server --requirepass ${REDIS_PASSWORD:?run npm run compose:env} --maxmemory-policy noeviction
      --save 3600 1 --appendonly no --stop-writes-on-bgsave-error no
      --lazyfree-lazy-expire yes --lazyfree-lazy-server-del yes --lazyfree-lazy-user-del yes
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run npm run compose:env}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  kafka:
    <<: *server
    image: apache/kafka:4.3.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 3
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *health
      interval: 30s
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  unleash:
    <<: *server
    image: unleashorg/unleash-server:7.6.5
    environment:
      DATABASE_URL: postgres://bestboard:${POSTGRES_PASSWORD:?run npm run compose:env}@postgres/unleash
      DATABASE_SSL: "false"
      CHECK_VERSION: "false"
      SEND_TELEMETRY: "false"
      UNLEASH_SECRET: ${UNLEASH_SESSION_SECRET:?run npm run compose:env}
      UNLEASH_DEFAULT_ADMIN_USERNAME: admin
      UNLEASH_DEFAULT_ADMIN_PASSWORD: ${UNLEASH_ADMIN_PASSWORD:?run npm run compose:env}
      INIT_ADMIN_API_TOKENS: *admin-token
      INIT_BACKEND_API_TOKENS: *api-token
    ports: ["127.0.0.1:4242:4242"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *health
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:4242/health').then((reply) => process.exit(reply.ok ? 0 : 1))",
        ]

configs:
  unleash-database:
    content: CREATE DATABASE unleash;

volumes:
  bestboard:
  kafka:
  postgres:
  redis:
