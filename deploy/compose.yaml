# Put DOMAIN=ladder.example.org in a file called .env beside this one. Then: docker compose up -d
name: ladder

services:
  ladder:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    environment:
      LADDER_ADDRESS: https://${DOMAIN:?Set DOMAIN to the name of this server}
    volumes:
      - club:/data
    restart: unless-stopped
    stop_grace_period: 30s

  caddy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to ladder:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  club:
  certificates:
