# automerge-go links a prebuilt library for glibc, so both stages are Debian.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags "-s -w" -o /synapse ./cmd/synapse

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home synapse \
    && install -d -o synapse -m 0700 /data
COPY --from=build /synapse /usr/local/bin/synapse
USER synapse
ENV PORT=3030 SYNAPSE_DATA=/data
VOLUME /data
EXPOSE 3030
HEALTHCHECK CMD curl -fsS "http://127.0.0.1:$PORT/healthz" || exit 1
ENTRYPOINT ["synapse"]
CMD ["serve"]
