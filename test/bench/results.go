package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"
)

// results holds each figure's samples, in the order that the figures were first measured.
type results struct {
	names   []string
	samples map[string][]float64
}

func (r *results) add(name string, sample float64) {
	if r.samples == nil {
		r.samples = map[string][]float64{}
	}
	if r.samples[name] == nil {
		r.names = append(r.names, name)
	}
	r.samples[name] = append(r.samples[name], sample)
	fmt.Fprintf(os.Stderr, "  %s: %.2f\n", name, sample)
}

func (r *results) print(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()

	fmt.Fprintln(table, "\nFIGURE\tMEDIAN\tLOWEST\tHIGHEST\tSAMPLES")
	for _, name := range r.names {
		sorted := slices.Sorted(slices.Values(r.samples[name]))
		n := len(sorted)
		median := (sorted[(n-1)/2] + sorted[n/2]) / 2
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.2f\t%d\n", name, median, sorted[0], sorted[n-1], n)
	}
}
