apiVersion: v1
kind: Pod
metadata:
  {{- include "pagesight.metadata" (list . "check") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "pagesight.pod" . | nindent 2 }}
  restartPolicy: Never
  volumes:
    - {name: scratch, emptyDir: {}}
  containers:
    - name: check
      {{- include "pagesight.image" (list . "gateway") | nindent 6 }}
      {{- include "pagesight.container" . | nindent 6 }}
      args: [check, --url, "http://{{ include "pagesight.name" . }}-gateway:{{ .Values.service.port }}"]
      env:
        {{- include "pagesight.fromSecret" (list . "PAGESIGHT_API_KEYS" "api-keys") | nindent 8 }}
      resources:
        requests: {cpu: 50m, memory: 128Mi}
        limits: {cpu: "1", memory: 512Mi}
