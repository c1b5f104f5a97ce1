packages:
  - apps/*
  - packages/*

# Libraries are declared once, in the root package.json, because that is the package that is published.
# The workspace's packages declare only each other.

allowBuilds:
  cpu-features: false
  esbuild: false
  msgpackr-extract: false
  protobufjs: false
  ssh2: false

verifyDepsBeforeRun: false
