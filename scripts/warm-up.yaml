# The build runs with this config once, so that the code that reads one gets a code cache.
apiVersion: stowguard.dev/v1
kind: Config
rules:
  rwo-rolling-update: warn
