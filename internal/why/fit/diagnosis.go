package fit

// Cause is the kind of thing that keeps a pod off every node.
type Cause string

// The causes are public: they appear in the JSON output.
const (
	TooLarge   Cause = "TooLarge"
	Fragmented Cause = "Fragmented"
	Full       Cause = "Full"
	// Insufficient is one of those three, for a caller who may not see enough to tell which.
	Insufficient Cause = "Insufficient"

	Cordoned        Cause = "Cordoned"
	Taint           Cause = "Taint"
	NodeSelector    Cause = "NodeSelector"
	NodeAffinity    Cause = "NodeAffinity"
	HostPort        Cause = "HostPort"
	VolumeClaim     Cause = "VolumeClaim"
	VolumeAffinity  Cause = "VolumeAffinity"
	TopologySpread  Cause = "TopologySpread"
	PodAffinity     Cause = "PodAffinity"
	PodAntiAffinity Cause = "PodAntiAffinity"
	NoNodes         Cause = "NoNodes"

	// These are known only from the scheduler's message.
	AttachLimit Cause = "AttachLimit"
	Other       Cause = "Other"
	// FitsNow is for a pod whose obstacle has gone since the scheduler last tried it.
	FitsNow Cause = "FitsNow"
)

// Diagnosis is the zero value where too little could be read.
type Diagnosis struct {
	Cause Cause `json:"cause,omitempty"`
	// Detail is the cause in a sentence.
	Detail string `json:"detail,omitempty"`
	// Constraint names the label, taint, claim or spread key at fault.
	Constraint string     `json:"constraint,omitempty"`
	Resources  []Resource `json:"resources,omitempty"`
	Nearest    []Near     `json:"nearest,omitempty"`
	Help       []Help     `json:"help,omitempty"`
}

// Resource has the numbers of one that is scarce, as quantities. Those that are not known are empty.
type Resource struct {
	Name    string `json:"name"`
	Request string `json:"request"`
	// Nodes is how many the other numbers are about.
	Nodes     int    `json:"nodes,omitempty"`
	TotalFree string `json:"totalFree,omitempty"`
	MostFree  string `json:"mostFree,omitempty"`
	// Largest is the most that one of them has beside its DaemonSets' and static pods.
	Largest string `json:"largest,omitempty"`
}

// Near is a node with little in the pod's way.
type Near struct {
	Node      string   `json:"node"`
	Obstacles []string `json:"obstacles"`
}

// Action is the kind of Help.
type Action string

// The actions are public too.
const (
	MovePods       Action = "MovePods"
	NoSafeMove     Action = "NoSafeMove"
	LiftConstraint Action = "LiftConstraint"
	Wait           Action = "Wait"
	AddNode        Action = "AddNode"
	RequestLess    Action = "RequestLess"
	PreviewPacking Action = "PreviewPacking"
)

// Help is one thing that would let the pod fit. PreviewPacking is for the future alone,
// and NoSafeMove says what keeps MovePods from being advised.
type Help struct {
	Action Action `json:"action"`
	Text   string `json:"text"`
	// Node is where the pod would then fit.
	Node       string `json:"node,omitempty"`
	Constraint string `json:"constraint,omitempty"`
	// Moves are in the order of their evictions, which the Commands carry out.
	Moves    []Move   `json:"moves,omitempty"`
	Commands []string `json:"commands,omitempty"`
}

// Move is a pod, with its namespace, and a node that has room for it.
type Move struct {
	Pod string `json:"pod"`
	To  string `json:"to"`
}
