apiVersion: v1
items:
- apiVersion: v1
  data:
    record.json.gz: H4sIAAAAAAAA/6xUTY/bNhC991cQ7NWS5UXTpgT2kGwTBGi7MLLb9BD1QJEjmTU1VMnRJqrh/15QlGTvrvsBNL5YGj4+vfl4c+C1862kD+CDccjFZsU/eUMEyMWBu+p3UMQFl52ZIILt+wqC2oHuLfg8AOisqKsXBRQv88bQrq9y49YPmxL3BrVgdzP2DogMNqHEFkhqSVKwA8oWBFO2DwT+WGLoQIkSGes8BCDB3plmd+s0/ELGmj8lGYfsa/YrsE4OrBoY7YCh05DHS9Y1P8EDWMF+gKpvYkj6pm8BKQh2sK7JatuHXVZ7+KMHVINgmyIcI3AP0L13rn1VE/jXBrXB5o33zgtGvocS+XHFa6koxNIkeVzwC/r4iiuHtWl6n95HvKuNhcDFxwNfyncrW+CCa6hlbylb4vz423HFF+mR4IJ2Lj7yTRF4xM6Zc8HH1PmK/21CXMSEVtyDBRmigJiaB9TgQd+M0v+x6Sm7fP8yzK1W1gDSjUMEFVMeWxgvJahgayC1jgGPQBDWj8lKBJSVhRuHBBgJtmO9DDaC1dIGmBEX4p9pVB5EiRmrDOoP4Csx9jPzzrVRSrr87v5+eze3k7EdUXdvWnA9CXbVFiEGTYPOR/AJRzakooxZMabkWxPPn+VEkozKOqczD8H1XsUgKA8U1lEY+DXZkCtPExF4+kJUexj+H9MehsjUe7v1UJvPYixPEOv15uq7vMiLfCM2xdW338++/rGvYPH2zfm8l2hBavBv7NkwnIVOlZ0V3Y5bIKo+eeDpeeikWkBDIGhLnF01tr6zfWPwrFNZNH+YmsZYUM4bbO7IS4JmWOKM0dCBYD+7QK+sdUoS6HSYtlO09/u5dm/NWPH0sZk8UsNCqE2IA6SXQHaJ6LW0EhXo6ZNj3RI8Deu/XJ90pN8nMM2OBHsRQ4+2i2DPlksZF9Ts9q3TT6x+2txbpx/t6vP1rBySNJhs96TUGcuy5Pvr/zSNCdvKbn6c/vJBtvZEeWEDXm+SaRPg4fqbyVeubSXqRc7zwZpbe+lkETalTJL66Zkfv/orAAD//9Avg1gzBwAA
  immutable: true
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-30T12:25:32Z"
    labels:
      kubescheduler.kubescheduleroperator.github.io/archive: scheduler-history-5a15008c57316f0d
    name: scheduler-history-5a15008c57316f0d
    namespace: kube-scheduler-operator
    resourceVersion: "604"
    uid: c0d2afad-028e-4869-b513-a884202c9c06
  type: Opaque
- apiVersion: v1
  data:
    record.json.gz: H4sIAAAAAAAA/4RTTYvbMBC991cI9Ro7u4dCEPS09FTYLiz0UvcwlsZZNdLIaEYtS8h/L4pjJ9n04xTp6WXmzbznvR5SjiBfMbNPpM39Sv/KXgRJm71O/Q+0oo2G0Z8oRu1Kj2xf0JWAuWVE19wN/Yc7vNu0Wy8vpW99Wv+872jnyRn1PHOfUcTTljuKKOBAwHSkFEFEo2woLJg74hHtEbeJBr8tGaS2rYhSf9cxsdvdhufulT8p+Fx6XFQ8XJadWCNkCAGD52jURr1XX0pWlByygoyKI4TQdqQPKz2AFa6ruVJXgYsi2mxWesxp8AFZm297veh8hIjaaIcDlCDNguvD98NKZwwIXAn6eCOHGd2k+J8u3E5vg0eSh0SEdllg/dNENWqNYtcVyISCvL4u1hES9AEfEglSLfB0nMfT1qgBAuPMuMX/v/SA4DB/ChfSLiCjJBesYEZOJVt8PEakij1v7O07j2AX0isLxo6uje1o9sR01KgrT4y6saQjffbgKbk3BpwD/pTcRaTV/nAdYgFPmPl4bRTkLZ/C3Kimmdz4eGOGgHjbjMk184y8nrgRxvl4+mlfIYappE0xArmlwe3K5u/tTy9Lq9MQAlJOZ3149zsAAP//j/Ey7CwEAAA=
  immutable: true
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-30T12:25:02Z"
    labels:
      kubescheduler.kubescheduleroperator.github.io/archive: scheduler-history-c1b2d84d3fe483d2
    name: scheduler-history-c1b2d84d3fe483d2
    namespace: kube-scheduler-operator
    resourceVersion: "445"
    uid: b9278515-2a43-47e0-a299-5befa9b6ba50
  type: Opaque
- apiVersion: v1
  data:
    record.json.gz: H4sIAAAAAAAA/0TMoQ4CMRCEYc9jjD4EthZPUBiC2Fyn0KTXku02iKbvTq4C5Pz5Mh2h6CZ2o9ZYMtxpwUejGTNcHwuCrFbhOtaSQ3w2FZuu460lxMQKd++o64u+JepFNsLBM0hLdvx1jMdYoEyUugPMlT2V/jyv9/hv1+KnOnwDAAD//1o40A2iAAAA
  immutable: true
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-30T12:25:01Z"
    labels:
      kubescheduler.kubescheduleroperator.github.io/archive: scheduler-history-d2f4f7dcffe47764
    name: scheduler-history-d2f4f7dcffe47764
    namespace: kube-scheduler-operator
    resourceVersion: "430"
    uid: d1b9e0c8-e3f9-4e93-927e-6d4e65fd351f
  type: Opaque
kind: List
metadata:
  resourceVersion: ""
