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
	isNumber := tag == "!!int" || tag == "!!float"
	untyped := t == anyType
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Bool || untyped && tag == "!!bool":
		// Kubernetes reads YAML 1.1, where an unquoted yes or off is a boolean too.
		var value bool
		err := node.Decode(&value)
		return value, err == nil && node.Style == 0
	case zero.CanInt() || untyped && tag == "!!int":
		var exact float64
		var value int64
		ok := isNumber && node.Decode(&exact) == nil && exact == math.Trunc(exact) && node.Decode(&value) == nil
		return value, ok && (untyped || !zero.OverflowInt(value))
	case zero.CanFloat() || untyped && tag == "!!float":
		var value float64
		ok := isNumber && node.Decode(&value) == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
		return value, ok && (untyped || !zero.OverflowFloat(value))
	case t.Kind() == reflect.String || untyped:
		return node.Value, !isNumber && tag != "!!bool"
	}
	return nil, false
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
