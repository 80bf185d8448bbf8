{{- $existing := lookup "v1" "Namespace" "" "kube-scheduler-operator" }}
{{- $level := dig "metadata" "labels" "pod-security.kubernetes.io/enforce" "privileged" $existing }}
{{- if ne $level "privileged" }}
{{- fail (printf "the namespace kube-scheduler-operator has the Pod Security level %s, which keeps the operator's pods from the nodes' files; set its label pod-security.kubernetes.io/enforce to privileged" $level) }}
{{- end }}
{{- /* One that Helm or the administrator has made stays theirs, and the operator labels it. */}}
{{- $isOurs := eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $existing) .Release.Name }}
{{- if and (ne .Release.Namespace "kube-scheduler-operator") (or (empty $existing) $isOurs) }}
apiVersion: v1
kind: Namespace
metadata:
  name: kube-scheduler-operator
  labels:
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/audit: privileged
    pod-security.kubernetes.io/warn: privileged
  annotations:
    # It holds the history, and the administrator's own Secret.
    helm.sh/resource-policy: keep
{{- end }}
