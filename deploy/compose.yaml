# Two workers on PostgreSQL and Redis. Settings go in a .env beside this file; see docs/operations.md.
name: agentsite

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [agentsite, serve, --host, 0.0.0.0, --workers, "2"]
    env_file:
      - path: .env
        required: false
    environment:
      # The password is apart from the URL, so that it needs no escaping.
      DATABASE_URL: postgres://agentsite@postgres:5432/agentsite
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      REDIS_URL: redis://redis:6379/0
      AGENTSITE_DATA_DIR: /data
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
      - work:/work
    extra_hosts:
      # For a model server on the host: OPENAI_BASE_URL=http://host.docker.internal:11434/v1
      - host.docker.internal:host-gateway
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than AGENTSITE_DRAIN_SECONDS and the hand-over together.
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: agentsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that makes the first database listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agentsite]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # It carries only hints, so it keeps nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped

  # Web search for agents. To start and use it, put these in .env:
  #   COMPOSE_PROFILES=search
  #   AGENTSITE_SEARXNG_URL=http://searxng:8080
  searxng:
    image: searxng/searxng
    profiles: [search]
    environment:
      # Its settings are mounted read-only.
      FORCE_OWNERSHIP: "false"
    volumes:
      - ./searxng.yml:/etc/searxng/settings.yml:ro
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
  work:
  postgres:
