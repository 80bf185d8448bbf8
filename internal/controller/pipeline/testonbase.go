package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// testOnOneBase starts one of the tests in the background.
// After a test's error it moves on to the next test, and returns that error.
func (c *Controller) testOnOneBase(ctx context.Context, tests []rollout.TestOnBase, proposal *gate.Proposal) error {
	tests = slices.DeleteFunc(tests, func(wanted rollout.TestOnBase) bool {
		files := c.Target.Bundle(wanted.Revision)
		obstacle := proposal.Obstacle()
		isInTheWay := obstacle != nil && slices.Contains(obstacle.Nodes, wanted.Node)
		return files == nil || isInTheWay && !files.HasNoSettings()
	})
	if len(tests) == 0 {
		return nil
	}

	retries := c.compatibility.lastRetries()
	c.testOnBase(ctx, tests[retries.Count%len(tests)], proposal.SkipRehearsal)
	if retries.Count > 0 {
		return errors.New(retries.Last)
	}
	return nil
}

func (c *Controller) testOnBase(ctx context.Context, wanted rollout.TestOnBase, skipRehearsal bool) {
	files := c.Target.Bundle(wanted.Revision)
	candidate := rehearsal.Candidate{Bundle: files, Control: bundle.NoSettings(), WithoutTwin: true}
	candidate.Secret = &corev1.Secret{Data: c.Archive.Files(files)}
	c.compatibility.ask(ctx, c.Wake, func(ctx context.Context) (rollout.Compatibility, error) {
		var compatibility rollout.Compatibility
		var err error
		switch tester, canTest := c.Rehearser.(BaseTester); {
		case !canTest:
			err = errors.ErrUnsupported
		case files.HasNoSettings() || skipRehearsal:
			compatibility, err = tester.DescribeOnBase(ctx, wanted.Node, files)
		default:
			compatibility, err = tester.RehearseOnBase(ctx, wanted.Node, candidate)
		}
		if err != nil {
			return compatibility, fmt.Errorf("revision %d cannot be tried on the manifest of node %s: %w",
				wanted.Revision, wanted.Node, err)
		}
		klog.InfoS("Tried a revision on a node's manifest", "revision", wanted.Revision, "node", wanted.Node,
			"image", compatibility.Image, "failure", compatibility.Failure)
		return compatibility, nil
	})
}
