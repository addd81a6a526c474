groups:
  - name: pagesight
    rules:
      - alert: PageSightServiceDown
        expr: max by (namespace, service) (up{job="pagesight"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No replica of the {{ $labels.service }} service answers."
      - alert: PageSightBackendUnreachable
        expr: |
          sum by (namespace, backend) (rate(pagesight_backend_attempts_total{outcome="failed"}[5m]))
            / sum by (namespace, backend) (rate(pagesight_backend_attempts_total[5m])) > 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 10% of the gateway's attempts to reach the {{ $labels.backend }} service fail."
      - alert: PageSightErrors
        expr: |
          sum by (namespace, service) (rate(pagesight_requests_total{route=~"/v1/.*", status=~"500|504"}[5m]))
            / sum by (namespace, service) (rate(pagesight_requests_total{route=~"/v1/.*"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 1% of the {{ $labels.service }} service's requests fail or time out."
      - alert: PageSightRefusing
        expr: |
          sum by (namespace, service) (rate(pagesight_requests_total{route=~"/v1/.*", status="503"}[5m]))
            / sum by (namespace, service) (rate(pagesight_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.service }} service refuses over 5% of requests. Add replicas, or check the store."
      - alert: PageSightQueueing
        expr: avg by (namespace, service) (avg_over_time(pagesight_queue_depth[5m])) > 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Requests keep waiting for the {{ $labels.service }} service's workers. Add replicas."
      - alert: PageSightSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, route, le) (
            rate(pagesight_request_seconds_bucket{service="gateway", route=~"/v1/(saliency|gaze|analyses|trees)"}[5m])
          )) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One in twenty calls to {{ $labels.route }} takes over 2.5 s."
      - alert: PageSightMixedModels
        expr: count by (namespace, kind) (count by (namespace, kind, version) (pagesight_model_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Replicas serve different {{ $labels.kind }} models. A rollout may be stuck."
