package study

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/input/memory"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
)

// fitMemory trains fewer runs at once if that many models would not fit, and refuses a model that does not fit alone.
func (s *study) fitMemory() error {
	if s.set == nil {
		return nil
	}
	// A run's sample and its batches take this much for each example, with the garbage of the run before.
	const perExample = 24
	e := s.experiment
	need := runner.Architecture(e, s.set).Bytes() + perExample*float64(e.Data.N+len(s.set.Labels))
	available := float64(memory.Available())
	switch fit := available / need; {
	case fit < 1:
		return e.Errorf("optimizer.batch", "one run of %s with optimizer.batch = %d needs about %.1f GB of memory, and this process may use %.1f GB; "+
			"choose a smaller batch or model", e.Model.Name, e.Optimizer.Batch, need/1e9, available/1e9)
	case fit < float64(s.Jobs):
		fmt.Fprintf(s.Log, "A run needs about %.1f GB of memory, and this process may use %.1f GB. So %d will train at a time, not %d.\n",
			need/1e9, available/1e9, int(fit), s.Jobs)
		s.Jobs = int(fit)
	}
	return nil
}
