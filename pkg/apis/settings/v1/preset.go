package v1

// PresetName chooses a preset. Empty means LowNodeUtilization.
// +kubebuilder:validation:Enum=LowNodeUtilization;HighNodeUtilization;NoScoring
type PresetName string

// The presets.
const (
	LowNodeUtilization  PresetName = "LowNodeUtilization"
	HighNodeUtilization PresetName = "HighNodeUtilization"
	NoScoring           PresetName = "NoScoring"
)

// Presets lists every PresetName.
var Presets = []PresetName{LowNodeUtilization, HighNodeUtilization, NoScoring}
