{{- range $name := list "operator" "installer" "agent" "rehearsal" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: kube-scheduler-operator
automountServiceAccountToken: {{ ne $name "rehearsal" }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets:
{{- range . }}
- name: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}
---
# A scheduler's image is tried with this one, which has no pull Secrets, since a static pod has none either.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pull-check
  namespace: kube-scheduler-operator
automountServiceAccountToken: false
