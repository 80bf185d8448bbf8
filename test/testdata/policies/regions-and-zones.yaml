apiVersion: v1
kind: ConfigMap
metadata:
  name: scheduler-policy
  namespace: openshift-config
data:
  policy.cfg: |
    {
      "kind": "Policy",
      "apiVersion": "v1",
      "predicates": [
        {"name": "PodFitsResources"},
        {"name": "MatchNodeSelector"},
        {"name": "SameRegion", "argument": {"serviceAffinity": {"labels": ["region"]}}},
        {"name": "NotRetiring", "argument": {"labelsPresence": {"labels": ["retiring"], "presence": false}}}
      ],
      "priorities": [
        {"name": "LeastRequestedPriority", "weight": 1},
        {"name": "OverZones", "weight": 2, "argument": {"serviceAntiAffinity": {"label": "zone"}}},
        {"name": "FastDisks", "weight": 1, "argument": {"labelPreference": {"label": "ssd", "presence": true}}}
      ]
    }
