{{- if .Values.networkPolicy.enabled }}
{{- $services := include "pagesight.services" . | fromYaml }}
{{- if not .Values.store.url }}{{ $_ := set $services "minio" (dict "port" 9000) }}{{ end }}
{{- range $name, $service := $services }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "pagesight.metadata" (list $ $name) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "pagesight.selector" (list $ $name) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: {{ $service.port }}
      {{- if eq $name "minio" }}
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: pagesight, app.kubernetes.io/instance: {{ quote $.Release.Name }}}
      {{- else if ne $name "gateway" }}
      from:
        - podSelector:
            matchLabels:
              {{- include "pagesight.selector" (list $ "gateway") | nindent 14 }}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote $.Values.networkPolicy.monitoringNamespace }}}
      {{- end }}
{{- end }}
{{- end }}
