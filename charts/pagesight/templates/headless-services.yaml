{{- /* These names resolve to every ready pod, so the gateway can spread requests and not just connections. */}}
{{- range $name, $service := omit (include "pagesight.services" . | fromYaml) "gateway" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "pagesight.metadata" (list $ (printf "%s-pods" $name)) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "pagesight.selector" (list $ $name) | nindent 4 }}
  ports:
    - {name: direct, port: {{ $service.port }}, targetPort: http}
{{- end }}
