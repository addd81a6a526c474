image:
  # Where `make images push REGISTRY=...` put the images.
  registry: localhost
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

auth:
  # Keys by tenant, such as {acme: [new-key, old-key]}. Left empty, one key is generated and kept across upgrades.
  tenants: {}
  # A Secret to use instead, with `api-keys`, `service-key`, `store-access-key` and `store-secret-key`.
  existingSecret: ""

# Web origins that may call from a browser.
origins: []

# Versions in the store that replace bundled models, by kind, such as {saliency: VERSION}.
models: {}

# Further settings for every service, such as {PAGESIGHT_RATE_LIMIT: 500}.
env: {}

# How long a stopping pod serves on while traffic moves away, and how long it may take to stop in all.
drainSeconds: 10
terminationGracePeriodSeconds: 60

# What every service gets, unless its entry under `services` says otherwise.
defaults:
  replicas: 2
  # Requests that one pod holds, running or waiting. Further ones get 503.
  maxRequests: 16
  # Threads follow the CPU limit.
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {cpu: "2", memory: 2Gi}
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 10
    # A percentage of the CPU request.
    cpuUtilization: 70
  gpu: false
  env: {}
  nodeSelector: {}
  tolerations: []
  podAnnotations: {}

services:
  gateway:
    maxRequests: 128
  tree: {}
  layout: {}
  saliency:
    # Two very long captures can be decoded at once.
    resources:
      limits: {memory: 3Gi}
  gaze: {}

# The gateway's Service.
service:
  type: ClusterIP
  port: 80

# For IAM roles and the like. No pod gets a Kubernetes API token.
serviceAccountName: ""

store:
  # An S3 service to use instead of the bundled MinIO. Without keys, the pod's IAM role is used.
  url: ""
  bucket: pagesight
  region: ""
  accessKey: ""
  secretKey: ""

minio:
  # MinIO no longer publishes images. This is a maintained fork; any image that takes MinIO's arguments will do.
  image: pgsty/silo:RELEASE.2026-11-12T00-00-00Z
  size: 20Gi
  storageClassName: ""
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # The namespace whose pods may reach every service's port, to scrape metrics.
  monitoringNamespace: monitoring

monitoring:
  # The first two need the Prometheus operator. The dashboard is a ConfigMap for Grafana's sidecar.
  serviceMonitor: false
  alerts: false
  dashboard: false
  labels: {}

# A Job that pulls `dataset` into `data`, runs `pagesight train ARGS`, and publishes the folder `model`.
training:
  dataset: ""
  args: []
  resources:
    requests: {cpu: "2", memory: 4Gi}
  nodeSelector: {}
  tolerations: []
