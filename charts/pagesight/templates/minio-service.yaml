{{- if not .Values.store.url }}
apiVersion: v1
kind: Service
metadata:
  {{- include "pagesight.metadata" (list . "minio") | nindent 2 }}
spec:
  selector:
    {{- include "pagesight.selector" (list . "minio") | nindent 4 }}
  ports:
    - {name: s3, port: 9000, targetPort: s3}
{{- end }}
