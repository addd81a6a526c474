{{- with .Values.training }}{{ if .dataset }}
{{- $steps := list (list "pull" (list "datasets" "pull" .dataset "data")) (list "train" (prepend .args "train")) (list "publish" (list "models" "push" "model")) }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "pagesight.name" $ }}-train-{{ toJson . | sha256sum | trunc 8 }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "pagesight.labels" (list $ "training") | nindent 4 }}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "pagesight.labels" (list $ "training") | nindent 8 }}
    spec:
      {{- include "pagesight.pod" $ | nindent 6 }}
      {{- include "pagesight.placement" . | nindent 6 }}
      # A step that fails starts again in the same pod, where training finds its checkpoint.
      restartPolicy: OnFailure
      volumes:
        - {name: scratch, emptyDir: {}}
      {{- range $index, $step := $steps }}
      {{- if eq $index 0 }}
      initContainers:
      {{- else if eq $index 2 }}
      containers:
      {{- end }}
        - name: {{ first $step }}
          {{- include "pagesight.image" (list $ "training") | nindent 10 }}
          {{- include "pagesight.container" $ | nindent 10 }}
          args: {{ last $step | toStrings | toJson }}
          env:
            - {name: USER, value: pagesight} # torch names its cache after the user, who has no passwd entry.
            {{- include "pagesight.storeEnv" $ | nindent 12 }}
          resources: {{ toJson $.Values.training.resources }}
      {{- end }}
{{- end }}{{ end }}
