{{- if not .Values.store.url }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "pagesight.metadata" (list . "minio") | nindent 2 }}
spec:
  serviceName: {{ include "pagesight.name" . }}-minio
  replicas: 1
  selector:
    matchLabels:
      {{- include "pagesight.selector" (list . "minio") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "pagesight.selector" (list . "minio") | nindent 8 }}
      annotations:
        pagesight/secrets: {{ toJson .Values.store | sha256sum | trunc 8 | quote }}
    spec:
      {{- include "pagesight.pod" . | nindent 6 }}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
      containers:
        - name: minio
          image: {{ quote .Values.minio.image }}
          args: [server, /data, --address, ":9000", --certs-dir, /tmp/certs]
          {{- include "pagesight.container" . | nindent 10 }}
            - {name: data, mountPath: /data}
          ports:
            - {name: s3, containerPort: 9000}
          env:
            - {name: HOME, value: /tmp}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_UPDATE, value: "off"}
            {{- include "pagesight.fromSecret" (list . "MINIO_ROOT_USER" "store-access-key") | nindent 12 }}
            {{- include "pagesight.fromSecret" (list . "MINIO_ROOT_PASSWORD" "store-secret-key") | nindent 12 }}
          resources: {{ toJson .Values.minio.resources }}
          startupProbe: {httpGet: {path: /minio/health/cluster, port: s3}, periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 300}
          readinessProbe: {httpGet: {path: /minio/health/cluster, port: s3}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /minio/health/live, port: s3}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.minio.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.minio.size }}}
{{- end }}
