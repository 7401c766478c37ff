packages:
  - apps/*
  - packages/*
  - bench
  - e2e

allowBuilds:
  esbuild: true

skills:
  dirs: []
