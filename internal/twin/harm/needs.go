package harm

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// filtersFor lists every filter, each with a test for the pods of this cluster that depend on it.
func filtersFor(cluster *snapshot.Snapshot, candidate settingsv1.Configuration) []filter {
	var filters []filter
	for _, plugin := range schedconfig.SafetyFilters {
		filters = append(filters, filter{FilterPlugin: plugin})
	}

	plugin := func(name, refuses string, morePoints ...string) schedconfig.FilterPlugin {
		points := append([]string{settingsv1.Filter}, morePoints...)
		return schedconfig.FilterPlugin{Name: name, Points: points, Refuses: refuses}
	}
	storage := storageOf(cluster)
	filters = append(filters,
		filter{
			FilterPlugin: plugin("InterPodAffinity", "a pod against a required pod affinity or anti-affinity"),
			isNeededBy:   dependsOnPodAffinity(cluster),
		},
		filter{
			FilterPlugin: plugin("PodTopologySpread", "a pod against its hard spread constraint"),
			isNeededBy:   func(pod *corev1.Pod) bool { return hasHardSpread(pod, candidate) },
		},
		filter{
			FilterPlugin: plugin("VolumeZone", "a pod outside its volume's zone"),
			isNeededBy:   storage.hasZonedVolume,
		},
		filter{
			FilterPlugin: plugin("NodeVolumeLimits", "a pod on a node that cannot attach its volumes"),
			isNeededBy:   storage.countsTowardAttachLimit,
		},
		filter{
			FilterPlugin: plugin("VolumeRestrictions", "a pod whose ReadWriteOncePod claim or disk is in use"),
			isNeededBy:   storage.hasExclusiveVolume,
		},
		filter{
			FilterPlugin: plugin("DynamicResources", "a pod without the devices that it claims",
				settingsv1.Reserve, settingsv1.PreBind),
			gate:       "DynamicResourceAllocation",
			isNeededBy: snapshot.HasDeviceClaim,
		})

	// Only resources that some node offers are checked, since ignoring any other is deliberate.
	offered := sets.New[corev1.ResourceName]()
	for _, node := range cluster.Nodes {
		for name := range node.Status.Allocatable {
			if snapshot.IsExtended(name) {
				offered.Insert(name)
			}
		}
	}
	for _, resource := range sets.List(offered) {
		filters = append(filters, filter{
			FilterPlugin: plugin("NodeResourcesFit", "a pod on a node that has no "+string(resource)+" left"),
			resource:     resource,
			isNeededBy:   func(pod *corev1.Pod) bool { return extendedResourcesOf(pod).Has(resource) },
		})
	}
	return filters
}

// hasHardSpread reports whether a pod has a DoNotSchedule spread constraint. For a pod with no constraints, it uses the
// defaults of the candidate's profile, so that removing those defaults does not count as a lost filter.
func hasHardSpread(pod *corev1.Pod, candidate settingsv1.Configuration) bool {
	if len(pod.Spec.TopologySpreadConstraints) > 0 {
		return slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, isHard)
	}
	profile, _ := candidate.Profile(pod.Spec.SchedulerName)
	return !snapshot.IsDaemon(pod) && len(filteringOf(profile).hardSpreads) > 0
}

// dependsOnPodAffinity returns a test for the pods that have a required pod affinity or anti-affinity, or that another
// pod's required anti-affinity selects.
func dependsOnPodAffinity(cluster *snapshot.Snapshot) func(*corev1.Pod) bool {
	terms := sync.OnceValue(func() []antiAffinityTerm { return antiAffinityTermsIn(cluster) })
	namespaces := snapshot.Index[*corev1.Namespace](cluster)

	return func(pod *corev1.Pod) bool {
		affinity := ptr.Deref(pod.Spec.Affinity, corev1.Affinity{})
		near := ptr.Deref(affinity.PodAffinity, corev1.PodAffinity{}).RequiredDuringSchedulingIgnoredDuringExecution
		if len(near)+len(snapshot.RequiredAntiAffinity(pod)) > 0 {
			return true
		}
		namespaceLabels := ptr.Deref(namespaces[pod.Namespace], corev1.Namespace{}).Labels
		selectsPod := func(term antiAffinityTerm) bool { return term.selects(pod, namespaceLabels) }
		return slices.ContainsFunc(terms(), selectsPod)
	}
}

// antiAffinityTerm is a required anti-affinity term with its selectors parsed.
type antiAffinityTerm struct {
	pods, namespacesByLabel labels.Selector
	namespacesByName        []string
}

func (t antiAffinityTerm) selects(pod *corev1.Pod, namespaceLabels labels.Set) bool {
	isInNamespace := slices.Contains(t.namespacesByName, pod.Namespace) || t.namespacesByLabel.Matches(namespaceLabels)
	return isInNamespace && t.pods.Matches(labels.Set(pod.Labels))
}

func antiAffinityTermsIn(cluster *snapshot.Snapshot) (terms []antiAffinityTerm) {
	seen := sets.New[string]()
	for _, pod := range cluster.Pods {
		for _, term := range snapshot.RequiredAntiAffinity(pod) {
			if len(term.Namespaces) == 0 && term.NamespaceSelector == nil {
				term.Namespaces = []string{pod.Namespace}
			}
			pods, podsErr := metav1.LabelSelectorAsSelector(term.LabelSelector)
			namespaces, namespacesErr := metav1.LabelSelectorAsSelector(term.NamespaceSelector)
			if text := term.String(); podsErr == nil && namespacesErr == nil && !seen.Has(text) {
				seen.Insert(text)
				terms = append(terms, antiAffinityTerm{pods, namespaces, term.Namespaces})
			}
		}
	}
	return terms
}

// storage has the objects that decide which volume filters a pod depends on.
type storage struct {
	snapshot.Claims
	classes map[string]*storagev1.StorageClass
	// limitedDrivers are the CSI drivers that have an attach limit on some node.
	limitedDrivers sets.Set[string]
}

func storageOf(cluster *snapshot.Snapshot) storage {
	s := storage{cluster.Claims(), snapshot.Index[*storagev1.StorageClass](cluster), sets.New[string]()}
	for _, node := range snapshot.Index[*storagev1.CSINode](cluster) {
		for _, driver := range node.Spec.Drivers {
			if driver.Allocatable != nil && driver.Allocatable.Count != nil {
				s.limitedDrivers.Insert(driver.Name)
			}
		}
	}
	return s
}

var zoneLabels = []string{
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
	corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion,
}

func (s storage) hasZonedVolume(pod *corev1.Pod) bool {
	return slices.ContainsFunc(s.VolumesOf(pod), func(claimed snapshot.ClaimedVolume) bool {
		return claimed.Volume != nil && slices.ContainsFunc(zoneLabels, labels.Set(claimed.Volume.Labels).Has)
	})
}

func (s storage) countsTowardAttachLimit(pod *corev1.Pod) bool {
	// In-tree disks are not mapped to the CSI drivers that they migrate to, so any driver's limit is assumed to apply.
	hasInTreeDisk := slices.ContainsFunc(pod.Spec.Volumes, isInlineDisk)
	for _, claimed := range s.VolumesOf(pod) {
		var driver string
		switch volume := claimed.Volume; {
		case volume == nil:
			driver = s.provisionerOf(claimed.Claim)
		case volume.Spec.CSI != nil:
			driver = volume.Spec.CSI.Driver
		default:
			// Apart from CSI, a snapshot keeps a volume's source only if it is an in-tree disk.
			hasInTreeDisk = hasInTreeDisk || volume.Spec.PersistentVolumeSource != corev1.PersistentVolumeSource{}
		}
		if s.limitedDrivers.Has(driver) {
			return true
		}
	}
	return hasInTreeDisk && s.limitedDrivers.Len() > 0
}

// provisionerOf returns the provisioner of a claim's storage class, or "" if it has no known class.
func (s storage) provisionerOf(claim corev1.PersistentVolumeClaimSpec) string {
	name := ptr.Deref(claim.StorageClassName, snapshot.DefaultClass(s.classes))
	return ptr.Deref(s.classes[name], storagev1.StorageClass{}).Provisioner
}

func (s storage) hasExclusiveVolume(pod *corev1.Pod) bool {
	isForOnePod := func(claimed snapshot.ClaimedVolume) bool {
		return slices.Contains(claimed.Claim.AccessModes, corev1.ReadWriteOncePod)
	}
	return slices.ContainsFunc(s.VolumesOf(pod), isForOnePod) || slices.ContainsFunc(pod.Spec.Volumes, isInlineDisk)
}

func isInlineDisk(volume corev1.Volume) bool {
	isCloudDisk := volume.AWSElasticBlockStore != nil || volume.GCEPersistentDisk != nil
	return isCloudDisk || volume.ISCSI != nil || volume.RBD != nil
}
