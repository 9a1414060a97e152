# Prometheus alert rules. Scrape /metrics of every bestboard process as the job "bestboard", with the
# metrics key as the bearer token. One shop per job is assumed.
# "X > 0 unless delta(X[1h]) == 0" stands for a recent increase, which increase() misses on a first sample.
groups:
  - name: bestboard
    rules:
      - alert: BestboardDown
        expr: up{job="bestboard"} == 0 or absent(up{job="bestboard"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "bestboard {{ $labels.instance }} cannot be scraped"
          action: Start the process, and check that the scrape sends a metrics key.

      - alert: BestboardDependencyDown
        expr: bestboard_dependency_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot use {{ $labels.dependency }}"
          action: GET /api/v1/admin/status gives the cause. bestboard catches up by itself once it is mended.

      - alert: BestboardNoRanker
        expr: max by (pipeline) (bestboard_ranker_leading) == 0 or absent(bestboard_ranker_leading)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No process is updating the boards
          action: Start a process with the ranker role. Accepted events are safe in PostgreSQL.

      - alert: BestboardBoardsBehind
        expr: max by (pipeline) (bestboard_pipeline_lag_seconds) > 30
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.pipeline }} boards are {{ $value | humanizeDuration }} behind"
          action: Look at the CPU of Redis and of the ranker, or lower limits.warmBoards.

      - alert: BestboardDrift
        expr: bestboard_drift_total > 0 unless delta(bestboard_drift_total[2h]) == 0
        labels: { severity: warning }
        annotations:
          summary: Redis differed from PostgreSQL, and is being repaired
          action: Find what else writes to that Redis, and check the repair with "bestboard verify".

      - alert: BestboardInexactScores
        expr: bestboard_inexact_scores_total > 0 unless delta(bestboard_inexact_scores_total[1h]) == 0
        labels: { severity: warning }
        annotations:
          summary: Some scores are too large to be exact
          action: Nearly equal products may swap places. Give the algorithm weights with fewer digits.

      - alert: BestboardRedisTooSmall
        expr: bestboard_boards_refused_total > 0 unless delta(bestboard_boards_refused_total[15m]) == 0
        labels: { severity: warning }
        annotations:
          summary: Some boards do not fit in Redis, and their readers get 503
          action: Raise its maxmemory, or find what else fills it.

      - alert: BestboardRedisErrors
        expr: rate(bestboard_redis_errors_total[5m]) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Redis commands keep failing on {{ $labels.instance }}"
          action: GET /api/v1/admin/status or the log has the cause.

      - alert: BestboardRequestsFailing
        expr: >
          sum by (route) (rate(bestboard_http_request_seconds_count{status=~"5.."}[5m]))
          / sum by (route) (rate(bestboard_http_request_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.route }} requests fail"
          action: A 503 means that a store is down or overloaded, and is safe to send again. A 500 has its cause in the log.

      - alert: BestboardListsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(bestboard_http_request_seconds_bucket{route="list"}[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One list in a hundred takes over 250 ms
          action: Add bff processes. If page cache misses are high too, raise limits.warmBoards.

      - alert: BestboardIngestBacklog
        expr: bestboard_queued_events > 100000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Events are queueing for PostgreSQL on {{ $labels.instance }}"
          action: Look at the disk and CPU of PostgreSQL. At limits.queuedEvents, HTTP senders get 503.

      - alert: BestboardEventsRejected
        expr: >
          sum by (source) (rate(bestboard_events_total{outcome="rejected"}[10m]))
          / sum by (source) (rate(bestboard_events_total[10m])) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of events from {{ $labels.source }} are rejected"
          action: GET /api/v1/admin/rejects gives the reasons. Mend the producer or map its names in the config file, then send them again.

      - alert: BestboardNoEvents
        expr: sum(increase(bestboard_events_total{outcome="accepted"}[1h])) == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: No event has been accepted for an hour
          action: Check the producers and their key. A shop with quiet nights needs a longer range here.

      - alert: BestboardKafkaNotReading
        expr: max by (topic) (bestboard_kafka_reading) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "No process is reading {{ $labels.topic }}"
          action: GET /api/v1/admin/status gives the cause, and for records that cannot be read the way to skip them. Take a topic that you do not use out of KAFKA_TOPICS.

      - alert: BestboardKafkaBehind
        expr: sum by (topic) (max by (topic, partition) (bestboard_kafka_lag_records)) > 100000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanize }} records of {{ $labels.topic }} are unread"
          action: Add ingest processes if theirs is the busy CPU, and raise the topic's retention until they have caught up.

      - alert: BestboardKafkaRecordsLost
        expr: bestboard_kafka_gaps_total > 0 unless delta(bestboard_kafka_gaps_total[1h]) == 0
        labels: { severity: critical }
        annotations:
          summary: Kafka deleted records that may not have been read
          action: The log names the partition. Import that time from the shop's own records, and raise the topic's retention.

      - alert: BestboardFlagProblems
        expr: max(bestboard_flag_problems) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A ranking flag does not do what it says
          action: '"bestboard flags" names the fault.'

      - alert: BestboardExposuresDropped
        expr: bestboard_exposures_total{result="dropped"} > 0 unless delta(bestboard_exposures_total[15m]) == 0
        labels: { severity: warning }
        annotations:
          summary: Some shoppers are missing from the running experiment
          action: PostgreSQL was away for too long. If the report turns invalid, start the experiment again.
