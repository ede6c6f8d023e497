# Two replicas, Redis and a proxy that gets its own TLS certificate. docs/team.md says what of this was run.
#   export SUPPA_BASE_URL=https://acme.suppa.me MCP_HOST=mcp.example.com
#   export SUPPA_HTTP_SECRET=...   # keep it, as from: openssl rand -base64 32
#   docker compose up -d
#   docker compose exec mcp-1 suppa team list
x-replica: &replica
  build: ../..
  command: [--http, --oauth, --host, 0.0.0.0, --port, '3000']
  environment:
    SUPPA_BASE_URL: ${SUPPA_BASE_URL:?}
    SUPPA_PUBLIC_URL: https://${MCP_HOST:?}
    SUPPA_HTTP_SECRET: ${SUPPA_HTTP_SECRET:?}
    SUPPA_HTTP_OLD_SECRET: ${SUPPA_HTTP_OLD_SECRET:-}
    SUPPA_REDIS_URL: redis://redis:6379/0
  depends_on:
    redis: { condition: service_healthy }
  # Calls get 25 seconds to finish.
  stop_grace_period: 30s
  restart: unless-stopped

services:
  mcp-1:
    <<: *replica
    volumes: [audit-1:/home/node/.suppa-mcp]
  mcp-2:
    <<: *replica
    volumes: [audit-2:/home/node/.suppa-mcp]
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s }
    volumes: [redis:/data]
    restart: unless-stopped
  proxy:
    image: caddy:2-alpine
    environment:
      MCP_HOST: ${MCP_HOST:?}
      REPLICAS: mcp-1:3000 mcp-2:3000
    ports: ['80:80', '443:443']
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    restart: unless-stopped

volumes:
  audit-1:
  audit-2:
  redis:
  certificates:
