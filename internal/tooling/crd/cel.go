package main

import (
	"fmt"
	"strconv"
	"strings"
)

// The functions here build CEL expressions that evaluate to error messages, or to "" if the object is valid.

// say returns an expression for one message. Each %s in text is replaced by the value of a CEL expression in values.
func say(text string, values ...string) string {
	expression := strconv.Quote(text + ". ")
	for _, value := range values {
		expression = strings.Replace(expression, "%s", `" + `+value+` + "`, 1)
	}
	return strings.TrimPrefix(expression, `"" + `)
}

func when(condition, faults string) string {
	if faults == "" {
		return ""
	}
	return fmt.Sprintf("(%s ?\n%s : \"\")", condition, indented(faults))
}

// each evaluates faults for every entry of a list or key of a map, bound to name, and joins the messages.
func each(collection, name, faults string) string {
	if faults == "" {
		return ""
	}
	return fmt.Sprintf("%s.map(%s,\n%s).join()", collection, name, indented(faults))
}

func all(faults ...string) string {
	var present []string
	for _, fault := range faults {
		if fault != "" {
			present = append(present, fault)
		}
	}
	return strings.Join(present, " +\n")
}

func listOf(words []string) string { return `["` + strings.Join(words, `", "`) + `"]` }

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
