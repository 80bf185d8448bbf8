package standin

import (
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// terminal is the standard input and output of a container that asks for stdin. One client can attach to it, once.
type terminal struct {
	input  io.WriteCloser
	output io.Reader
}

// attach returns when the container has ended.
func (k *kubelet) attach(response http.ResponseWriter, request *http.Request) {
	c := k.containerOf(request)
	if c == nil || c.terminal.Load() == nil {
		http.NotFound(response, request)
		return
	}
	protocols := []string{remotecommand.StreamProtocolV4Name}
	if _, err := httpstream.Handshake(request, response, protocols); err != nil {
		return
	}

	attached := c.terminal.Load()
	hasEnded := make(chan struct{})
	serve := func(stream httpstream.Stream, replySent <-chan struct{}) error {
		go func() {
			<-replySent
			switch stream.Headers().Get(corev1.StreamType) {
			case corev1.StreamTypeStdin:
				_, _ = io.Copy(attached.input, stream)
				attached.input.Close()
			case corev1.StreamTypeStdout:
				_, _ = io.Copy(stream, attached.output)
				stream.Close()
				close(hasEnded)
			default:
				<-hasEnded
				stream.Close()
			}
		}()
		return nil
	}
	if connection := spdy.NewResponseUpgrader().UpgradeResponse(response, request, serve); connection != nil {
		<-connection.CloseChan()
	}
}
