# buildah build -t pmuscope:0.1.0 .        (or podman, or: docker build -f Containerfile)

# Or trixie, with --build-arg DEBIAN=trixie.
ARG DEBIAN=bookworm
FROM debian:${DEBIAN}-slim AS build
WORKDIR /src
COPY scripts/lib/build.sh scripts/lib/common.sh scripts/lib/library-packages.txt scripts/lib/
RUN bash -ec 'source scripts/lib/common.sh; source scripts/lib/build.sh; \
      install_build_packages; apt_install libcap2-bin ncurses-base'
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
