package twin

import "context"

func (s *session) examine(ctx context.Context) error {
	decoys, err := s.offerDecoys(ctx)
	if err != nil {
		return err
	}
	for _, node := range s.Cluster.Nodes {
		if node.Labels[DecoyLabel] != "" {
			s.madeUpNodes.Insert(node.Name)
			s.store.Delete(node)
		}
	}
	if err := s.runTrials(ctx); err != nil {
		return err
	}

	// The silent ones have had all this time to be bound.
	for _, o := range decoys {
		s.record(o)
	}
	return nil
}

func (s *session) offerDecoys(ctx context.Context) ([]*offer, error) {
	var all, awaited []*offer
	for _, isSilent := range []bool{true, false} {
		for _, decoy := range s.Decoys {
			if decoy.Silent != isSilent {
				continue
			}
			o := s.put(decoy.Pod)
			o.isDecoy, all = true, append(all, o)
			if !isSilent {
				awaited = append(awaited, o)
			}
		}
	}
	if err := s.await(ctx, awaited...); err != nil {
		return nil, err
	}

	// A binding goes out beside the queue, and so may trail the answers to later pods.
	for range 3 {
		if err := s.ping(ctx); err != nil {
			return nil, err
		}
	}
	return all, nil
}
