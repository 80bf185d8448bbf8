# One device for two claims, on top of fidelity.yaml.
apiVersion: v1
kind: List
items:
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: card}, spec: {}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: cards-of-a}
  spec:
    driver: cards.example.com
    nodeName: a
    pool: {name: a, generation: 1, resourceSliceCount: 1}
    devices: [{name: only}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: card-1, namespace: default}
  spec: &card {devices: {requests: [{name: a, exactly: {deviceClassName: card, allocationMode: ExactCount, count: 1}}]}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: card-2, namespace: default}, spec: *card}
- apiVersion: v1
  kind: Pod
  metadata: {name: with-card-1, labels: {want: a}}
  spec: {containers: [{name: a, image: a}], resourceClaims: [{name: a, resourceClaimName: card-1}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: with-card-2, labels: {want: ""}}
  spec: {containers: [{name: a, image: a}], resourceClaims: [{name: a, resourceClaimName: card-2}]}
