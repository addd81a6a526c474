{{- if not .Values.auth.existingSecret }}
{{- $name := include "pagesight.name" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- $pairs := list }}
{{- range $tenant, $keys := .Values.auth.tenants }}
  {{- range $keys }}{{ $pairs = append $pairs (printf "%s:%s" $tenant .) }}{{ end }}
{{- end }}
{{- /* Generated values are kept apart, so that removing the last tenant does not leave its keys in force. */}}
{{- $generated := dict }}
{{- range list "generated-api-key" "service-key" "generated-store-key" }}
  {{- $_ := set $generated . (get $kept . | b64dec | default (randAlphaNum 40)) }}
{{- end }}
{{- $data := merge (dict "api-keys" (join "," $pairs | default (get $generated "generated-api-key"))) $generated }}
{{- $_ := set $data "store-access-key" (.Values.store.accessKey | default (ternary "pagesight" "" (empty .Values.store.url))) }}
{{- $_ := set $data "store-secret-key" (.Values.store.secretKey | default (get $generated "generated-store-key")) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "pagesight.labels" (list . "secret") | nindent 4 }}
data:
  {{- range $key, $value := $data }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
