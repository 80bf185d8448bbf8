package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// maxFileSize is above the largest object that `oc get -o yaml` can print.
const maxFileSize = 4 << 20

func (a *app) addFilesFlag(command *cobra.Command, files *[]string) {
	command.Flags().StringArrayVarP(files, "filename", "f", nil, "A file to read, or - for standard input")
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json", "cfg"))
	a.addSelectFlag(command)
}

func (a *app) addSelectFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.selector, "select", "",
		"Where a file holds several candidates, take the one with this number, or this text in its description")
}

func (a *app) readFiles(ctx context.Context, names []string) ([]settings.File, error) {
	if len(names) == 0 {
		return nil, errors.New("name a file with -f, or use -f - for standard input")
	}

	var files []settings.File
	for _, name := range names {
		file, err := untilInterrupted(ctx, func() (settings.File, error) { return a.readFile(name) })
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (a *app) itemsIn(ctx context.Context, files []settings.File) ([]settings.Item, finding.List, error) {
	findings := finding.List{}
	items, err := untilInterrupted(ctx, func() (items []settings.Item, _ error) {
		for _, file := range files {
			if faults := checkSize(file); faults != nil {
				findings = append(findings, faults...)
				continue
			}

			read, faults := a.settingsFormat.Read(file, a.selector)
			items = append(items, read...)
			findings = append(findings, faults.Capped()...)
		}
		return items, nil
	})
	if err != nil {
		return nil, nil, err
	}
	return items, findings, nil
}

func checkSize(file settings.File) finding.List {
	if len(file.Content) <= maxFileSize {
		return nil
	}
	return finding.List{finding.Errorf("",
		"the file is too large; it may have 4 MiB, and a configuration in it 256 KiB")}.From(file.Name)
}

func (a *app) readFile(name string) (settings.File, error) {
	reader, err := a.open(name)
	if err != nil {
		return settings.File{}, err
	}
	defer reader.Close()

	if name == "-" {
		name = "<stdin>"
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxFileSize+1))
	return settings.File{Name: name, Content: content}, err
}

// open opens the named file, or standard input if the name is "-".
func (a *app) open(name string) (io.ReadCloser, error) {
	switch name {
	case "":
		return nil, errors.New("a file's name is empty; check that any variable in the command is set")
	case "-":
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(name)
}

// readWithin streams a file to read, and fails if the file has more than limit bytes.
// A regular file that is too large is refused before any of it is read.
func (a *app) readWithin(name string, limit int64, read func(io.Reader) error) error {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	info, err := os.Stat(name)
	if err == nil && info.Size() > limit {
		return tooLarge
	}

	reader, err := a.open(name)
	if err != nil {
		return err
	}
	defer reader.Close()
	limited := &io.LimitedReader{R: reader, N: limit + 1}
	err = read(limited)
	if limited.N == 0 {
		return tooLarge
	}
	return err
}

// readAll streams a file of any size to read.
func (a *app) readAll(name string, read func(io.Reader) error) error {
	reader, err := a.open(name)
	if err != nil {
		return err
	}
	defer reader.Close()
	return read(reader)
}

func checkOneStandardInput(names []string) error {
	first := slices.Index(names, "-")
	if slices.Contains(names[first+1:], "-") {
		return errors.New("only one input can be standard input; put the others in files")
	}
	return nil
}
