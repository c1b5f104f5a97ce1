# An S3 server for Compose's `archive` profile. It is conda-forge's build of MinIO, which the tests use too.
FROM mambaorg/micromamba:2
USER root
RUN micromamba create --yes --prefix /opt/minio --override-channels --channel conda-forge minio-server \
  && micromamba clean --all --yes \
  && install -d -o "$MAMBA_USER" /data
USER $MAMBA_USER
# MinIO takes a folder at the top of its data for a bucket.
ENTRYPOINT ["/bin/sh", "-c", "mkdir -p /data/steadfetch && exec /opt/minio/bin/minio server /data"]
