{{/* Short enough to leave room for the longest suffix within 63 characters. */}}
{{- define "pagesight.name" -}}
{{- ternary .Release.Name (printf "%s-pagesight" .Release.Name) (contains "pagesight" .Release.Name) | trunc 44 | trimSuffix "-" -}}
{{- end }}

{{- define "pagesight.secret" -}}
{{- .Values.auth.existingSecret | default (include "pagesight.name" .) -}}
{{- end }}

{{/* These take (list $ component). */}}
{{- define "pagesight.selector" -}}
app.kubernetes.io/name: pagesight
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "pagesight.labels" -}}
{{ include "pagesight.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "pagesight.metadata" -}}
name: {{ include "pagesight.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "pagesight.labels" . | nindent 2 }}
{{- end }}

{{/* A tool that tags images itself, such as Skaffold, gives whole references in `image.references`. */}}
{{- define "pagesight.image" -}}
{{- $image := (first .).Values.image -}}
{{- $usual := printf "%s/pagesight-%s:%v" $image.registry (last .) ($image.tag | default (first .).Chart.AppVersion) -}}
image: {{ get ($image.references | default dict) (last .) | default $usual | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
{{- end }}

{{/*
Each service's values over the defaults, with its port and the models that it loads.
The ports differ so that a stale address can never lead to a pod of another service.
*/}}
{{- define "pagesight.services" -}}
{{- $kinds := dict "tree" (list "tree" "tree-paper") "layout" (list "layout" "tidy" "style" "references") "saliency" (list "saliency") "gaze" (list "gaze") -}}
{{- $services := dict -}}
{{- range $index, $name := list "gateway" "tree" "layout" "saliency" "gaze" -}}
  {{- $service := mergeOverwrite (deepCopy $.Values.defaults) (get $.Values.services $name | default dict) -}}
  {{- $models := dict -}}
  {{- range $kind, $version := $.Values.models -}}
    {{- if and $version (has $kind (get $kinds $name | default list)) }}{{ $_ := set $models $kind $version }}{{ end -}}
  {{- end -}}
  {{- $_ := set $services $name (merge (dict "port" (add 8000 $index) "models" $models) $service) -}}
{{- end -}}
{{- toYaml $services -}}
{{- end }}
