rule_files: [../../charts/pagesight/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="pagesight", service="gaze", pod="a"}', values: 0x20}
      - {series: 'up{job="pagesight", service="tree", pod="a"}', values: 0x20}
      - {series: 'up{job="pagesight", service="tree", pod="b"}', values: 1x20}
      - {series: 'pagesight_requests_total{service="layout", route="/v1/layouts", status="200"}', values: 0+90x20}
      - {series: 'pagesight_requests_total{service="layout", route="/v1/*", status="503"}', values: 0+10x20}
      - {series: 'pagesight_requests_total{service="layout", route="/v1/layouts", status="422"}', values: 0+50x20}
    alert_rule_test:
      - alertname: PageSightServiceDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, service: gaze}
            exp_annotations: {summary: No replica of the gaze service answers.}
      - alertname: PageSightRefusing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, service: layout}
            exp_annotations: {summary: "The layout service refuses over 5% of requests. Add replicas, or check the store."}
      - alertname: PageSightErrors
        eval_time: 15m
        exp_alerts: []
