package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// `kubectl cluster-info dump` writes each container's log between two such lines, among the objects.
var (
	startOfLogs = []byte("==== START logs for ")
	endOfLogs   = []byte("==== END logs for ")
	endOfDump   = []byte("Cluster info dumped to ")
)

// logFilter passes a stream on without the logs of such a dump.
type logFilter struct {
	lines *bufio.Reader
	// pending is what is left of the last piece that was read. A piece is a line, or as much of one as fits the buffer.
	pending     []byte
	isInLine    bool
	isInLogs    bool
	hasSeenLogs bool
}

func newLogFilter(r io.Reader) *logFilter { return &logFilter{lines: bufio.NewReaderSize(r, 64<<10)} }

func (f *logFilter) Read(into []byte) (int, error) {
	for len(f.pending) == 0 {
		piece, err := f.lines.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		if f.keeps(piece) {
			f.pending = piece
		}
		f.isInLine = errors.Is(err, bufio.ErrBufferFull)
	}
	count := copy(into, f.pending)
	f.pending = f.pending[count:]
	return count, nil
}

func (f *logFilter) keeps(piece []byte) bool {
	switch {
	case f.isInLogs:
		// A log need not end in a newline, so this may come in the middle of a line.
		f.isInLogs = !bytes.Contains(piece, endOfLogs)
		return false
	case f.isInLine:
		return true
	case bytes.HasPrefix(piece, startOfLogs):
		f.isInLogs = true
		f.hasSeenLogs = true
		return false
	}
	return !bytes.HasPrefix(piece, endOfDump)
}
