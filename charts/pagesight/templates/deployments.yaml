{{- range $name, $service := include "pagesight.services" . | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "pagesight.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "pagesight.selector" (list $ $name) | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "pagesight.labels" (list $ $name) | nindent 8 }}
      annotations:
        {{- /* Pods read their secrets at start, so new keys need new pods. */}}
        pagesight/secrets: {{ list $.Values.store (ternary $.Values.auth "" (eq $name "gateway")) | toJson | sha256sum | trunc 8 | quote }}
        {{- with $service.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "pagesight.pod" $ | nindent 6 }}
      {{- include "pagesight.placement" $service | nindent 6 }}
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "pagesight.selector" (list $ $name) | nindent 14 }}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 2Gi}}
      containers:
        - name: {{ $name }}
          {{- include "pagesight.image" (list $ (ternary (printf "%s-cuda" $name) $name $service.gpu)) | nindent 10 }}
          {{- include "pagesight.container" $ | nindent 10 }}
          args: [serve, {{ $name }}]
          ports:
            - {name: http, containerPort: {{ $service.port }}}
          env:
            {{- include "pagesight.settings" (list $ $name $service) | trim | nindent 12 }}
            {{- include "pagesight.fromSecret" (list $ "PAGESIGHT_SERVICE_KEY" "service-key") | nindent 12 }}
            {{- if eq $name "gateway" }}
            {{- include "pagesight.fromSecret" (list $ "PAGESIGHT_API_KEYS" "api-keys") | nindent 12 }}
            {{- end }}
            {{- if or (eq $name "gateway") $service.models }}
            {{- include "pagesight.storeEnv" $ | nindent 12 }}
            {{- end }}
          resources: {{ toJson $service.resources }}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 300}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 3, timeoutSeconds: 3}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
{{- end }}
