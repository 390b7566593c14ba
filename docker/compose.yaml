# docs/operations.md says how to start it. Settings go in .env, beside this file.
name: bcc-triage

x-triage: &triage
  image: bcc-triage
  pull_policy: never
  init: true
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # /tmp is on disk, since uploads pass through it.
  volumes: ["images:/data", "/tmp"]
  env_file: [{ path: .env, required: false }]
  environment:
    TRIAGE_DATABASE_URL: postgresql://triage:${POSTGRES_PASSWORD:?put it in docker/.env}@postgres/triage
    TRIAGE_BROKER_URL: redis://:${REDIS_PASSWORD:?put it in docker/.env}@redis:6379/0
    TZ: ${TZ:-UTC}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  logging: &logging
    driver: local

x-worker: &worker
  <<: *triage
  command: [worker]
  stop_grace_period: 2m
  healthcheck:
    test: [CMD, bcc-triage, doctor, --only, this-worker]
    interval: 30s
    start_period: 1m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    # Its errors would otherwise quote statements and rows.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: triage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in docker/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, triage]
      interval: 5s
      start_period: 1m
    logging: *logging

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put it in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
    logging: *logging

  migrate:
    <<: *triage
    build: { context: .., dockerfile: docker/Dockerfile, target: cpu }
    pull_policy: build
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  worker: *worker

  # One for each GPU: copy it, with the next device id.
  worker-gpu:
    <<: *worker
    profiles: [gpu]
    image: bcc-triage-gpu
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    pull_policy: build
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, device_ids: ["0"], capabilities: [gpu] }]

  scheduler:
    <<: *triage
    command: [scheduler]
    healthcheck:
      test: [CMD, bcc-triage, doctor, --only, schema, --only, broker]
      interval: 30s

  web:
    <<: *triage
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    stop_grace_period: 30s
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 30s

  # It starts only once TRIAGE_DICOM_ALLOW names the senders. See docs/dicom.md.
  dicom-receiver:
    <<: *triage
    profiles: [dicom]
    command: [dicom-receiver, --host, 0.0.0.0, --port, "11112"]
    stop_grace_period: 30s
    ports: ["${DICOM_ADDRESS:-127.0.0.1}:${DICOM_PORT:-11112}:11112"]
    healthcheck:
      test: [CMD, bcc-triage, doctor, --only, schema]
      interval: 30s

volumes:
  database:
  images:
