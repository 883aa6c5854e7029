# PostgreSQL, Evenkeel and nginx on one computer. docs/deploying.md has the steps.
name: evenkeel

x-evenkeel: &evenkeel
  image: evenkeel
  env_file: .env
  environment:
    EVENKEEL_CONFIG: /etc/evenkeel/evenkeel.toml
    # The database is reached only through this file's own network.
    EVENKEEL_DATABASE_URL: postgres://evenkeel:${DATABASE_PASSWORD:?put it in .env}@database/evenkeel?sslmode=disable
  volumes:
    - ./evenkeel.toml:/etc/evenkeel/evenkeel.toml:ro
  read_only: true
  tmpfs: /tmp
  cap_drop: [ALL]

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: evenkeel
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evenkeel]
      interval: 2s
      retries: 30
    restart: unless-stopped

  migrate:
    <<: *evenkeel
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    command: migrate
    depends_on:
      database:
        condition: service_healthy

  # It shares nginx's network, so it listens on loopback alone, and can restart without taking the port along.
  evenkeel:
    <<: *evenkeel
    command: serve
    network_mode: service:nginx
    depends_on:
      migrate:
        condition: service_completed_successfully
      nginx:
        condition: service_started
        restart: true
    stop_grace_period: 60s
    restart: unless-stopped

  nginx:
    image: nginx:stable
    ports:
      - "443:443"
    volumes:
      - ../nginx/evenkeel.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/evenkeel/tls:ro
    restart: unless-stopped

volumes:
  database:
