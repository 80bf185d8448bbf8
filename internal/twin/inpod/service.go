package inpod

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"net/rpc/jsonrpc"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// Service is a twin.Host inside a pod, which the command line calls over the pod's standard input and output.
// It does one piece of work at a time. Only Progress may be called meanwhile.
type Service struct {
	ctx       context.Context //nolint:containedctx // net/rpc passes none to a method.
	host      twin.Host
	maxWeight int64

	// cluster is the last one that was sent, and digest identifies it.
	cluster *snapshot.Snapshot
	digest  [sha256.Size]byte
	opened  twin.Twin
	done    atomic.Int64
}

// Work is a Task, with the cluster that its JSON leaves out.
type Work struct {
	Task twin.Task
	// Objects is the output of Snapshot.WriteStream, compressed with gzip.
	Objects []byte
	Weight  int64
	Served  []*metav1.APIResourceList
}

// Reply is the result of any method.
type Reply struct {
	Result twin.Result
	Effect twin.Effect
	// Exit is set if the scheduler has stopped. An error would cross as mere text.
	Exit *twin.ExitError
}

func (r *Reply) keepExit(err error) error {
	if errors.As(err, &r.Exit) {
		return nil
	}
	return err
}

// ServeHost answers calls until the stream ends.
func ServeHost(ctx context.Context, scheduler []string, stream io.ReadWriteCloser) error {
	weight, err := affordableWeight()
	if err != nil {
		return err
	}
	local := twin.Local{Binary: scheduler[0], Subcommand: scheduler[1:], CPUs: cpus, SavesMemory: true}
	return serve(&Service{ctx: ctx, host: local, maxWeight: weight}, stream)
}

func serve(service *Service, stream io.ReadWriteCloser) error {
	server := rpc.NewServer()
	if err := server.Register(service); err != nil {
		return err
	}
	server.ServeCodec(jsonrpc.NewServerCodec(stream))
	return nil
}

// Run is that of twin.Runner.
func (s *Service) Run(work Work, reply *Reply) (err error) {
	s.done.Store(0)
	if work.Task.Cluster, err = s.prepare(work); err == nil {
		reply.Result, err = s.host.Run(s.ctx, work.Task, func(done, _ int) { s.done.Store(int64(done)) })
	}
	return reply.keepExit(err)
}

// Progress tells how many pods of the running Task's Replay have been tried.
func (s *Service) Progress(_ struct{}, done *int64) error {
	*done = s.done.Load()
	return nil
}

// Open is that of twin.Host. The Twin lasts until the next call of Open or Run.
func (s *Service) Open(work Work, reply *Reply) error {
	cluster, err := s.prepare(work)
	if err == nil {
		s.opened, err = s.host.Open(s.ctx, cluster, work.Task.Scheduler)
	}
	return reply.keepExit(err)
}

// Apply is that of the open Twin.
func (s *Service) Apply(change twin.Change, reply *Reply) (err error) {
	if s.opened == nil {
		return errors.New("no twin is open")
	}
	reply.Effect, err = s.opened.Apply(s.ctx, change)
	return reply.keepExit(err)
}

// prepare ends any Twin, since the pod has memory for one scheduler, and returns the Work's cluster.
func (s *Service) prepare(work Work) (*snapshot.Snapshot, error) {
	if s.opened != nil {
		s.opened.Close()
		s.opened = nil
	}
	if err := checkWeight(work.Weight, s.maxWeight); err != nil {
		return nil, err
	}
	digest := sha256.Sum256(work.Objects)
	if digest == s.digest {
		return s.cluster, nil
	}

	// The last cluster goes first, so that two are never held.
	s.cluster = nil
	s.digest = [sha256.Size]byte{}
	objects, err := gzip.NewReader(bytes.NewReader(work.Objects))
	if err != nil {
		return nil, err
	}
	cluster, err := snapshot.Read(objects)
	if err != nil {
		return nil, err
	}
	cluster.Served = work.Served
	s.cluster = cluster
	s.digest = digest
	return cluster, nil
}

// checkWeight refuses a cluster that is too large for a twin in a pod.
func checkWeight(weight, limit int64) error {
	if weight <= limit {
		return nil
	}
	return fmt.Errorf("the cluster needs about %d MiB in a scheduler, and a control-plane node spares %d; "+
		"run the twin on your own machine with --scheduler-version or --scheduler-binary",
		weight/mebibyte, limit/mebibyte)
}
