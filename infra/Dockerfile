# From the repository's root:  docker build -f infra/Dockerfile -t steadfetch .
# With Chromium, for `render: true`, add:  --target browser
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN sh infra/scripts/stage.sh /app

FROM ${NODE_IMAGE} AS base
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app /app
RUN ln -s /app/dist/cli.js /usr/local/bin/steadfetch
ENTRYPOINT ["steadfetch"]
CMD ["worker", "--port", "9464"]

FROM base AS browser
RUN apt-get update \
  && apt-get install -y --no-install-recommends chromium tini \
  && rm -rf /var/lib/apt/lists/*
# Chromium's sandbox needs a seccomp profile that allows user namespaces; see "The sandbox" in docs/browser.md.
# Chromium leaves orphans, which Node as process 1 would not reap, and writes under HOME.
ENV HOME=/tmp
ENTRYPOINT ["tini", "--", "steadfetch"]
CMD ["worker", "--port", "9464"]
USER 1000:1000

FROM base
# By number, so that Kubernetes can see that it is not root.
USER 1000:1000
