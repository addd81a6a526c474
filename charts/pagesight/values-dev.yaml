# One small pod a service, for a laptop's cluster.
drainSeconds: 5

defaults:
  replicas: 1
  resources:
    requests: {cpu: 50m, memory: 128Mi}

minio:
  size: 1Gi
  resources:
    requests: {cpu: 50m, memory: 128Mi}

training:
  resources:
    requests: {cpu: 50m, memory: 512Mi}
