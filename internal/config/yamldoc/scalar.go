package yamldoc

import (
	"fmt"
	"math"
	"reflect"

	"go.yaml.in/yaml/v3"
)

// scalar converts a scalar node to a JSON value that fits t.
func scalar(node *yaml.Node, t reflect.Type) (any, bool) {
	tag := node.ShortTag()
	untyped := t == anyType
	untypedBool := untyped && tag == "!!bool"
	untypedInt := untyped && tag == "!!int"
	untypedFloat := untyped && tag == "!!float"
	zero := reflect.Zero(t)

	switch {
	case t.Kind() == reflect.Bool || untypedBool:
		// Kubernetes reads YAML 1.1, where an unquoted yes or off is a boolean too.
		var value bool
		err := node.Decode(&value)
		return value, err == nil && node.Style == 0
	case zero.CanInt() || untypedInt:
		value, ok := wholeNumber(node)
		fits := untyped || !zero.OverflowInt(value)
		return value, ok && fits
	case zero.CanFloat() || untypedFloat:
		value, ok := finiteNumber(node)
		fits := untyped || !zero.OverflowFloat(value)
		return value, ok && fits
	case t.Kind() == reflect.String || untyped:
		return node.Value, !isNumber(node) && tag != "!!bool"
	}
	return nil, false
}

func isNumber(node *yaml.Node) bool {
	return node.ShortTag() == "!!int" || node.ShortTag() == "!!float"
}

func finiteNumber(node *yaml.Node) (float64, bool) {
	if !isNumber(node) {
		return 0, false
	}
	var value float64
	err := node.Decode(&value)
	finite := !math.IsNaN(value) && !math.IsInf(value, 0)
	return value, err == nil && finite
}

func wholeNumber(node *yaml.Node) (int64, bool) {
	if !isNumber(node) {
		return 0, false
	}

	// Decoding straight into an integer would drop a fraction in silence.
	var exact float64
	err := node.Decode(&exact)
	if err != nil || exact != math.Trunc(exact) {
		return 0, false
	}

	var value int64
	err = node.Decode(&value)
	return value, err == nil
}

func expected(t reflect.Type) string {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt():
		return fmt.Sprintf("a whole number of at most %d bits, without quotes", t.Bits())
	case zero.CanFloat():
		return "a number without quotes"
	case t.Kind() == reflect.String:
		return "text (put numbers and booleans in quotes)"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t == anyType:
		return "a value that JSON can hold"
	}
	return "a mapping"
}
