# docker compose up --detach --scale worker=3
name: steadfetch

x-steadfetch: &steadfetch
  build:
    context: .
    dockerfile: infra/Dockerfile
  # PROXY_URL, and the variables that policies name.
  env_file:
    - path: .env
      required: false
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  restart: unless-stopped
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-services: &services
  REDIS_URL: redis://redis:6379
  DATABASE_URL: postgres://steadfetch@postgres:5432/steadfetch
  # Outside the URL, a password needs no percent-encoding.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/deploy.md shows}

services:
  redis:
    image: redis:7.4-alpine
    # Postgres can rebuild everything but the jobs of the intake queue and of your own queues, hence the log.
    command: [redis-server, --maxmemory-policy, noeviction, --appendonly, "yes", --hz, "100"]
    volumes: [redis:/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30

  postgres:
    image: postgres:17-alpine
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: steadfetch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/deploy.md shows}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, steadfetch]
      interval: 2s
      retries: 30

  # For `archive: { to: s3://steadfetch }`. It starts only with `--profile archive`; docs/deploy.md has the lines for .env.
  s3:
    profiles: [archive]
    build:
      context: infra
      dockerfile: minio.Dockerfile
    environment:
      MINIO_ROOT_USER: ${AWS_ACCESS_KEY_ID:-steadfetch}
      # MinIO does not start without it. Compose would demand a required variable also while this profile is off.
      MINIO_ROOT_PASSWORD: ${AWS_SECRET_ACCESS_KEY:-}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: [s3:/data]
    restart: unless-stopped

  worker:
    <<: *steadfetch
    command: [worker, --port, "9464"]
    environment: *services
    # A worker drains for up to 25 s.
    stop_grace_period: 40s
    ulimits:
      nofile: 65536
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 20s

  dashboard:
    <<: *steadfetch
    command: [dashboard, --host, 0.0.0.0, --port, "7700"]
    environment:
      <<: *services
      STEADFETCH_TOKEN: ${STEADFETCH_TOKEN:?set it in .env, as docs/deploy.md shows}
    ports: ["127.0.0.1:7700:7700"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7700/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      start_period: 20s

volumes:
  redis:
  postgres:
  s3:
