# buildah build -t pmuscope:0.2.0 .        (or podman, or: docker buildx build -f Containerfile)

# Or trixie, with --build-arg DEBIAN=trixie.
ARG DEBIAN=bookworm
# For another --platform it is cross-compiled, which needs no emulator.
FROM --platform=$BUILDPLATFORM debian:${DEBIAN}-slim AS build
ARG TARGETARCH
WORKDIR /src
COPY scripts/lib/build.sh scripts/lib/common.sh scripts/lib/library-packages.txt scripts/lib/
RUN bash -ec 'source scripts/lib/common.sh; source scripts/lib/build.sh; \
      install_build_packages "$TARGETARCH"; apt_install libcap2-bin ncurses-base'
COPY . .
RUN packaging/build-for "$TARGETARCH" build
RUN packaging/assemble-image build/pmuscope /image "$TARGETARCH"

FROM scratch
COPY --from=build /image /
LABEL org.opencontainers.image.title=pmuscope \
      org.opencontainers.image.description="Always-on perf stat for every container and process" \
      org.opencontainers.image.licenses=MIT
ENV PATH=/usr/bin
USER 65534:65534
EXPOSE 19468
ENTRYPOINT ["/usr/bin/pmuscope"]
