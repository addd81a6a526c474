{{- define "pagesight.pod" -}}
automountServiceAccountToken: false
{{- /* Service links would put PAGESIGHT_* variables among the settings. */}}
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ quote . }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "pagesight.container" -}}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: scratch, mountPath: /tmp}
{{- end }}

{{- define "pagesight.placement" -}}
nodeSelector: {{ toJson .nodeSelector }}
tolerations: {{ toJson .tolerations }}
{{- end }}

{{/* Takes (list $ variable key). The store's keys may be missing, for an IAM role. */}}
{{- define "pagesight.fromSecret" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: {name: {{ include "pagesight.secret" (first .) }}, key: {{ last . }}, optional: {{ and (hasPrefix "store" (last .)) (not (empty (first .).Values.store.url)) }}}
{{- end }}

{{- define "pagesight.storeEnv" -}}
- {name: PAGESIGHT_STORE, value: {{ .Values.store.url | default (printf "http://%s-minio:9000" (include "pagesight.name" .)) | quote }}}
- {name: PAGESIGHT_STORE_BUCKET, value: {{ quote .Values.store.bucket }}}
- {name: PAGESIGHT_STORE_REGION, value: {{ quote .Values.store.region }}}
{{ include "pagesight.fromSecret" (list . "PAGESIGHT_STORE_ACCESS_KEY" "store-access-key") }}
{{ include "pagesight.fromSecret" (list . "PAGESIGHT_STORE_SECRET_KEY" "store-secret-key") }}
{{- end }}

{{/* A service's plain settings, the operator's own last. Takes (list $ name service). */}}
{{- define "pagesight.settings" -}}
{{- $root := first . }}{{ $service := last . -}}
{{- $env := dict "PAGESIGHT_PORT" $service.port "PAGESIGHT_MAX_REQUESTS" $service.maxRequests "PAGESIGHT_DRAIN_SECONDS" $root.Values.drainSeconds "PAGESIGHT_MODELS" $service.models "PAGESIGHT_DEVICE" (ternary "cuda" "cpu" $service.gpu) -}}
{{- if eq (index . 1) "gateway" -}}
  {{- $_ := set $env "PAGESIGHT_ORIGINS" (join "," $root.Values.origins) -}}
  {{- range $name, $backend := omit (include "pagesight.services" $root | fromYaml) "gateway" -}}
    {{- $host := printf "%s-%s" (include "pagesight.name" $root) $name -}}
    {{- $_ := set $env (printf "PAGESIGHT_BACKENDS__%s" (upper $name)) (printf "http://%s-pods:%v" $host $backend.port) -}}
    {{- $_ := set $env (printf "PAGESIGHT_FALLBACK_HOSTS__%s" (upper $name)) $host -}}
  {{- end -}}
{{- end -}}
{{- range $name, $value := mergeOverwrite $env $root.Values.env $service.env }}
- {name: {{ $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}}
{{- end }}
{{- end }}
