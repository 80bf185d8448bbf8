package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

var unmarshaler = reflect.TypeFor[json.Unmarshaler]()

// unknownFields reports the fields, at any depth of a CEL value, that its Go type lacks. path is its name in messages.
func unknownFields(value, path string, t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}

	inner := fmt.Sprint("v", strings.Count(path, "."))
	switch {
	case reflect.PointerTo(t).Implements(unmarshaler):
		return "" // The type decodes itself, so its Go fields say nothing about its JSON.
	case t.Kind() == reflect.Slice:
		return each(value, inner, unknownFields(inner, path+"[]", t.Elem()))
	case t.Kind() == reflect.Map:
		return each(value, inner, unknownFields(value+"["+inner+"]", path+".*", t.Elem()))
	case t.Kind() != reflect.Struct:
		return ""
	}

	fields := yamldoc.JSONFields(t)
	names := slices.Sorted(maps.Keys(fields))
	message := path + ".%s: unknown field; the fields here are " + strings.Join(names, ", ")

	faults := []string{each(value+".filter(k, !(k in "+listOf(names)+"))", "k", say(message, "k"))}
	for _, name := range names {
		field := value + "." + name
		isSet := fmt.Sprintf("has(%s) && %s != null", field, field)
		faults = append(faults, when(isSet, unknownFields(field, path+"."+name, fields[name])))
	}
	return all(faults...)
}
