package timing

import (
	"fmt"
	"os"

	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"
)

// Variable is the environment variable in which tests give the operator other Timings, as JSON.
const Variable = "TEST_ONLY_TIMINGS"

// FromEnvironment returns the default Timings, overridden by any that are set in Variable.
func FromEnvironment() (Timings, error) {
	timings := Default()
	if err := yaml.UnmarshalStrict([]byte(os.Getenv(Variable)), &timings); err != nil {
		return Timings{}, fmt.Errorf("the environment variable %s cannot be read; remove it: %w", Variable, err)
	}
	if timings != Default() {
		klog.InfoS("Running with a test's timings, which are not safe on a real cluster", "variable", Variable)
	}
	return timings, nil
}
