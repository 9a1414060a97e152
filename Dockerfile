FROM node:22.22.3-bookworm-slim AS base
WORKDIR /app

FROM base AS build
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund \
  && npm run build \
  && npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf .turbo services/*/.turbo

FROM base
# The code stays root's, so the server cannot change it.
COPY --from=build /app /app
RUN ln -s /app/services/cli/bin/bestboard.js /usr/local/bin/bestboard \
  && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 BESTBOARD_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["bestboard"]
CMD ["serve"]
