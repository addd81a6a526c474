# Autoscaling and monitoring. It needs the metrics server and the Prometheus operator.
defaults:
  resources:
    requests: {cpu: "1", memory: 1Gi}
  autoscaling:
    enabled: true

minio:
  size: 100Gi

monitoring:
  serviceMonitor: true
  alerts: true
  dashboard: true
