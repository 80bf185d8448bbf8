package fit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// amounts has a quantity for each resource, at the resource's index in resources. CPU is in millicores.
type amounts []int64

func (a amounts) at(resource int) int64 {
	if resource >= len(a) {
		return 0
	}
	return a[resource]
}

// indexes yields the index of each resource whose amount is above zero.
func (a amounts) indexes(yield func(int) bool) {
	for resource, amount := range a {
		if amount > 0 && !yield(resource) {
			return
		}
	}
}

// with sets the amount of one resource. Like append, it may change its receiver, and so may plus and atLeast.
func (a amounts) with(resource int, amount int64) amounts {
	for len(a) <= resource {
		a = append(a, 0)
	}
	a[resource] = amount
	return a
}

func (a amounts) plus(other amounts) amounts {
	for resource, amount := range other {
		a = a.with(resource, a.at(resource)+amount)
	}
	return a
}

func (a amounts) atLeast(other amounts) amounts {
	for resource, amount := range other {
		a = a.with(resource, max(a.at(resource), amount))
	}
	return a
}

// less returns a minus other, with no amount below zero.
func (a amounts) less(other amounts) amounts {
	rest := slices.Clone(a)
	for resource := range rest {
		rest[resource] = max(0, rest[resource]-other.at(resource))
	}
	return rest
}

func (a amounts) isZero() bool {
	return !slices.ContainsFunc(a, func(amount int64) bool { return amount > 0 })
}

// resources gives each resource name an index, in the order in which the names are first seen.
type resources struct {
	names []corev1.ResourceName
	index map[corev1.ResourceName]int
}

func (r *resources) amountsOf(list corev1.ResourceList) (converted amounts) {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		if _, isKnown := r.index[name]; !isKnown {
			r.index[name] = len(r.names)
			r.names = append(r.names, name)
		}

		quantity := list[name]
		amount := quantity.Value()
		if name == corev1.ResourceCPU {
			amount = quantity.MilliValue()
		}
		converted = converted.with(r.index[name], amount)
	}
	return converted
}

// format writes an amount as a manifest would.
func (r *resources) format(index int, amount int64) string {
	const mebibyte = 1 << 20
	name := r.names[index]
	isBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)

	switch {
	case name == corev1.ResourceCPU:
		return strconv.FormatFloat(float64(amount)/1000, 'f', -1, 64)
	case isBytes && amount >= 100*mebibyte && amount%1e6 != 0:
		return resource.NewQuantity(amount-amount%mebibyte, resource.BinarySI).String()
	case isBytes && amount%1024 == 0 && amount%1e6 != 0:
		return resource.NewQuantity(amount, resource.BinarySI).String()
	case isBytes:
		return resource.NewQuantity(amount, resource.DecimalSI).String()
	}
	return strconv.FormatInt(amount, 10)
}

// list describes the amounts that are above zero, as in "2 cpu and 1Gi memory".
func (r *resources) list(a amounts) string {
	var parts []string
	for index, amount := range a {
		if amount > 0 {
			parts = append(parts, r.format(index, amount)+" "+string(r.names[index]))
		}
	}
	return and(parts)
}

// and joins items as in "a, b and c".
func and(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}
