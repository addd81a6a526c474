{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "pagesight.metadata" (list . "metrics") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: pagesight, app.kubernetes.io/instance: {{ quote .Release.Name }}}
  endpoints:
    - port: http
      interval: 15s
      # Our `service` label wins over the Kubernetes Service's name, and the `up` series gets the same.
      honorLabels: true
      relabelings:
        - {sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component], targetLabel: service}
{{- end }}
