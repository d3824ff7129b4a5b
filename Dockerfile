FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --package berth && cp target/release/berth /berth

# The C library, and no shell or package manager.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /berth /usr/local/bin/berth
# By number, so that the kubelet can tell that it is not root.
USER 65532:65532
EXPOSE 8080 9443
ENTRYPOINT ["/usr/local/bin/berth"]
CMD ["run"]
