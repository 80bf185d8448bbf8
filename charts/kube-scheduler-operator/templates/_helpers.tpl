{{- /* What the operator and the agents need to reach an API server while its Service does not work. */}}
{{- define "apiAccess" -}}
- name: API_SERVERS
  valueFrom:
    configMapKeyRef: {name: api-servers, key: addresses, optional: true}
- name: HOST_IP
  valueFrom:
    fieldRef: {fieldPath: status.hostIP}
# A connection to an API server that has lost power is given up after 8 s, and not 45.
- {name: HTTP2_READ_IDLE_TIMEOUT_SECONDS, value: "3"}
- {name: HTTP2_PING_TIMEOUT_SECONDS, value: "5"}
{{- end }}
