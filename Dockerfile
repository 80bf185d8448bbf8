# Builds the image that `make dist` builds without a container engine.
# BUILDER_IMAGE needs Go. BASE_IMAGE needs /bin/bash, sleep and xargs, which the guard pods run.
ARG BUILDER_IMAGE=golang:1.26
ARG BASE_IMAGE=debian:12-slim

FROM ${BUILDER_IMAGE} AS builder
ARG VERSION=0.0.0-dev
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X github.com/kubescheduleroperator/kube-scheduler-operator/internal/version.Version=${VERSION}" \
    -o /out/ ./cmd/cluster-kube-scheduler-operator

FROM ${BASE_IMAGE}
COPY --from=builder /out/cluster-kube-scheduler-operator /usr/bin/
COPY manifests/*.yaml manifests/image-references /manifests/
LABEL io.openshift.release.operator=true
ENTRYPOINT ["/usr/bin/cluster-kube-scheduler-operator"]
