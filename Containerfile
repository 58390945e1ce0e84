# buildah build -t pmuscope:0.1.0 .        (or podman, or: docker build -f Containerfile)

FROM debian:bookworm-slim AS build
WORKDIR /src
COPY scripts/lib/library-packages.txt scripts/lib/
RUN apt-get update -qq && \
    grep -v '^#' scripts/lib/library-packages.txt | \
    xargs apt-get install -qq -y --no-install-recommends \
      g++ cmake ninja-build pkgconf clang-16 bpftool libcap2-bin ncurses-base >/dev/null
COPY . .
RUN cmake -B build -G Ninja && cmake --build build --target pmuscope
RUN packaging/assemble-image build/pmuscope /image

FROM scratch
COPY --from=build /image /
LABEL org.opencontainers.image.title=pmuscope \
      org.opencontainers.image.description="Always-on perf stat for every container and process" \
      org.opencontainers.image.licenses=MIT
ENV PATH=/usr/bin
USER 65534:65534
EXPOSE 19468
ENTRYPOINT ["/usr/bin/pmuscope"]
