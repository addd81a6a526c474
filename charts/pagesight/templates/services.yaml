{{- range $name, $service := include "pagesight.services" . | fromYaml }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "pagesight.metadata" (list $ $name) | nindent 2 }}
spec:
  type: {{ ternary $.Values.service.type "ClusterIP" (eq $name "gateway") }}
  selector:
    {{- include "pagesight.selector" (list $ $name) | nindent 4 }}
  ports:
    - {name: http, port: {{ ternary $.Values.service.port $service.port (eq $name "gateway") }}, targetPort: http}
{{- end }}
