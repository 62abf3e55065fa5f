# docker compose up                                       play at http://localhost:8000
# docker compose up --scale api=3                         three nodes
# THREEROWS_DOMAIN=cards.example.com docker compose up    on the internet, with TLS
# docker compose --profile monitoring up                  with Grafana at http://localhost:3000
name: threerows

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-many-sockets: &many-sockets
  nofile: { soft: 65536, hard: 65536 }

services:
  caddy:
    <<: *service
    image: caddy:2.11-alpine
    ports:
      - "${THREEROWS_HOST:-127.0.0.1}:${THREEROWS_PORT:-8000}:8000"
      # The host's 80 and 443 are taken only once there is a domain. Until then nothing listens behind these two.
      - "${THREEROWS_DOMAIN:+80:}80"
      - "${THREEROWS_DOMAIN:+443:}443"
    environment:
      THREEROWS_DOMAIN: ${THREEROWS_DOMAIN:-}
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [edge, front]
    ulimits: *many-sockets
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      # `-Y off` ignores the proxy settings that Docker passes to every container.
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8000/healthz"]
      interval: 10s
      timeout: 5s

  api:
    <<: *service
    build: .
    # Otherwise `docker compose up` would go on running the image that it built before a `git pull`.
    pull_policy: build
    init: true
    cap_drop: [ALL]
    environment:
      THREEROWS_REDIS_URL: ${THREEROWS_REDIS_URL:-redis://redis:6379}
      THREEROWS_ARCHIVE_URL: ${THREEROWS_ARCHIVE_URL-postgresql://threerows@postgres/threerows}
      # No port is published, so only Caddy can reach a node, and Caddy discards a client's own X-Forwarded-For.
      THREEROWS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      THREEROWS_LOG_LEVEL: ${THREEROWS_LOG_LEVEL:-info}
      THREEROWS_METRICS_HOST: 0.0.0.0
      THREEROWS_METRICS_PORT: 9100
      THREEROWS_PUBLIC_URL: ${THREEROWS_PUBLIC_URL:-${THREEROWS_DOMAIN:+https://$THREEROWS_DOMAIN}}
      # These come from your shell or from .env, if they are set there.
      THREEROWS_ACCEPT_DATA_LOSS:
      THREEROWS_ALLOWED_ORIGINS:
      THREEROWS_ARCHIVE_AFTER_SECONDS:
      THREEROWS_BOT_PROCESSES:
      THREEROWS_CACHED_TABLES:
      THREEROWS_CHAT:
      THREEROWS_GRACE_SECONDS:
      THREEROWS_IDLE_PLAYING_SECONDS:
      THREEROWS_IDLE_WAITING_SECONDS:
      THREEROWS_LIMITS:
      THREEROWS_MEMBERS_ONLY:
      THREEROWS_OIDC_CLIENT_ID:
      THREEROWS_OIDC_CLIENT_SECRET:
      THREEROWS_OIDC_ISSUER:
      THREEROWS_PREFIX:
      THREEROWS_RATE_LIMITS:
      THREEROWS_REGISTRATION:
      THREEROWS_SEEKER_SECONDS:
      THREEROWS_PUSH_SERVICE:
      THREEROWS_WAIT_REPLICAS:
      THREEROWS_WORKERS:
    networks: [front, store]
    ulimits: *many-sockets
    stop_grace_period: 30s
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }

  redis:
    <<: *service
    image: redis:8.8-alpine
    command: [redis-server, /etc/redis/redis.conf, --maxmemory, "${REDIS_MAXMEMORY:-0}"]
    volumes:
      - ./deploy/redis.conf:/etc/redis/redis.conf:ro
      - games:/data
    networks: [store]
    stop_grace_period: 30s
    healthcheck:
      # redis-cli exits 0 on LOADING too.
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      start_period: 10m

  postgres:
    <<: *service
    image: postgres:18-alpine
    environment:
      POSTGRES_USER: threerows
      POSTGRES_DB: threerows
      # As with Redis, there is no password: only the nodes share its network.
      POSTGRES_HOST_AUTH_METHOD: trust
    command: [postgres, -c, max_connections=300]
    volumes:
      - archive:/var/lib/postgresql
    networks: [store]
    stop_grace_period: 30s
    healthcheck:
      # Over TCP, because the server that first creates the database listens only on its Unix socket.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, threerows]
      interval: 2s
      timeout: 2s
      start_period: 10m

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - metrics:/prometheus
    networks: [front]
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      timeout: 5s

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    # Read-only with no login, and so for this machine alone: reach it through an SSH tunnel.
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/threerows.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    networks: [front]
    depends_on: [prometheus]
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      timeout: 5s
      start_period: 1m

networks:
  # Without IPv6 here, Docker relays IPv6 visitors, and they all arrive from the gateway's address.
  edge:
    enable_ipv6: ${THREEROWS_IPV6:-false}
  front:
  store:
    internal: true

volumes:
  games:
  archive:
  certificates:
  metrics:
