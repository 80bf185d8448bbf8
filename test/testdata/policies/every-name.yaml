kind: Policy
apiVersion: v1
hardPodAffinitySymmetricWeight: 10
alwaysCheckAllPredicates: true
predicates:
- name: CheckNodeUnschedulable
- name: GeneralPredicates
- name: HostName
- name: PodFitsHostPorts
- name: PodFitsPorts
- name: MatchNodeSelector
- name: PodFitsResources
- name: NoDiskConflict
- name: PodToleratesNodeTaints
- name: CheckNodeLabelPresence
- name: CheckServiceAffinity
- name: MaxEBSVolumeCount
- name: MaxGCEPDVolumeCount
- name: MaxCSIVolumeCountPred
- name: MaxAzureDiskVolumeCount
- name: MaxCinderVolumeCount
- name: CheckVolumeBinding
- name: NoVolumeZoneConflict
- name: EvenPodsSpread
- name: MatchInterPodAffinity
- name: CheckNodeMemoryPressure
- name: CheckNodeDiskPressure
- name: CheckNodePIDPressure
- name: CheckNodeCondition
- name: NoVolumeNodeConflict
priorities:
- {name: EqualPriority, weight: 1}
- {name: MostRequestedPriority, weight: 1}
- {name: LeastRequestedPriority, weight: 2}
- {name: RequestedToCapacityRatioPriority, weight: 1}
- {name: SelectorSpreadPriority, weight: 1}
- {name: ServiceSpreadingPriority, weight: 1}
- {name: EvenPodsSpreadPriority, weight: 2}
- {name: InterPodAffinityPriority, weight: 1}
- {name: BalancedResourceAllocation, weight: 1}
- {name: NodePreferAvoidPodsPriority, weight: 10000}
- {name: NodeAffinityPriority, weight: 1}
- {name: TaintTolerationPriority, weight: 1}
- {name: ImageLocalityPriority, weight: 1}
- {name: ResourceLimitsPriority, weight: 1}
