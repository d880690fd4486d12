package verify_test

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

func TestStatisticalRefutationReplays(t *testing.T) {
	claims, err := theory.Parse("sampled.claim", []byte(`
claim off
  for n in 3..4
  show E(max(x) for x ~ iid(Uniform(0, 1), n)) <= 1/2
claim heavy
  show E(1/max(x) for x ~ iid(Uniform(0, 1), 3)) <= 1.1
`))
	if err != nil {
		t.Fatal(err)
	}
	results, err := verify.Check(t.Context(), claims, verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := results[0]
	if r.Verdict != verify.Refuted || r.Evidence != wire.Statistical {
		t.Fatalf("%s, with %s evidence", r.Verdict, r.Evidence)
	}
	if err := verify.Replay(t.Context(), r); err != nil {
		t.Error(err)
	}
	if r.Evidence = wire.Rigorous; verify.Replay(t.Context(), r) == nil {
		t.Error("samples passed for rigorous evidence")
	}
	if r.Evidence, r.Certificate.Sampling.Samples = wire.Statistical, 4; verify.Replay(t.Context(), r) == nil {
		t.Error("four samples refuted the claim")
	}
	if heavy := results[1]; heavy.Verdict != verify.Inconclusive {
		t.Errorf("with no bound on its moments, a claim is %s", heavy.Verdict)
	}
}
