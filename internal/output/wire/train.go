package wire

// TrainKind is the "kind" of a result of train or bound.
const TrainKind = "train"

// Train is the saved result of train or bound. It holds no NaN or infinity:
// a number that could not be computed is null.
type Train struct {
	Format      int          `json:"format"`
	Kind        string       `json:"kind"`
	Version     string       `json:"version"`
	Seed        uint64       `json:"seed"`
	Experiments []Experiment `json:"experiments"`
	Findings    []Finding    `json:"findings,omitempty"`
	// Closest has, for a sweep, the setting where each bound is nearest to the gap.
	Closest []Closest `json:"closest,omitempty"`
	// Partial says that the figures are those of one shard's runs.
	Partial bool `json:"partial,omitempty"`
}

// Closest names the experiment in which the gap is the largest share of a bound.
// It is one that meets the bound's hypotheses, if any does.
type Closest struct {
	ID         string           `json:"id"`
	Experiment string           `json:"experiment"`
	Value      float64          `json:"value"`
	Gap        float64          `json:"gap"`
	Hypotheses HypothesisStatus `json:"hypotheses"`
	Status     BoundStatus      `json:"status"`
}

// Contradicted reports whether a bound whose hypotheses are met was contradicted.
func (t Train) Contradicted() bool {
	for _, e := range t.Experiments {
		for _, b := range e.Bounds {
			if b.Hypotheses == Met && b.Status == Contradicted {
				return true
			}
		}
	}
	return false
}

// Experiment is one setting, run several times. A sweep has one for each of its points.
type Experiment struct {
	Name string `json:"name"`
	N    int    `json:"n"`
	// Runs counts the diverged runs too, though no average includes them.
	Runs     int           `json:"runs"`
	Steps    int           `json:"steps"`
	Diverged []DivergedRun `json:"diverged,omitempty"`
	Setting  BoundSetting  `json:"setting"`
	Sweep    *SweepPoint   `json:"sweep,omitempty"`

	TrainError *Estimate `json:"train_error"`
	TestError  *Estimate `json:"test_error"`
	Gap        *Estimate `json:"gap"`
	// StrictGap is the interval that decides whether a bound is contradicted.
	StrictGap *Estimate `json:"strict_gap,omitempty"`
	// ExactGap is the expected gap, for a model where it is known.
	ExactGap *float64 `json:"exact_gap,omitempty"`

	Bounds []Bound `json:"bounds"`
	// Assumed lists what every bound takes for granted, since the runs cannot show it.
	Assumed []string `json:"assumed,omitempty"`
	// Gradients covers every step of every run.
	Gradients Gradients    `json:"gradients"`
	Series    []EpochPoint `json:"series,omitempty"`
	Notes     []string     `json:"notes,omitempty"`
	Timing    TrainTiming  `json:"timing"`
}

// Bound returns the bound with that id, or nil.
func (e Experiment) Bound(id string) *Bound {
	for i := range e.Bounds {
		if e.Bounds[i].ID == id {
			return &e.Bounds[i]
		}
	}
	return nil
}

// BoundSetting is what the bounds were told in advance. A zero number is unknown.
type BoundSetting struct {
	Batch        int     `json:"batch"`
	Noise        string  `json:"noise"`
	Smoothness   float64 `json:"smoothness,omitempty"`
	LossRange    float64 `json:"loss_range"`
	Delta        float64 `json:"delta,omitempty"`
	Lipschitz    float64 `json:"lipschitz,omitempty"`
	Parameters   int     `json:"parameters,omitempty"`
	MeanVariance float64 `json:"mean_variance,omitempty"`
	SharedTest   int     `json:"shared_test,omitempty"`
	Shuffled     bool    `json:"shuffled,omitempty"`
}

// SweepPoint places an experiment among those of its file. Alpha, Beta and Sigma
// are the first step's, and are zero for a baseline without noise.
type SweepPoint struct {
	// Group names the preset or file; its experiments share plots.
	Group string `json:"group"`
	Data  string `json:"data"`
	Model string `json:"model"`
	Noise string `json:"noise"`
	// Scale is the one of Alpha, Beta and Sigma that the experiment set.
	Scale      NoiseScale `json:"scale,omitempty"`
	Alpha      float64    `json:"alpha,omitempty"`
	Beta       float64    `json:"beta,omitempty"`
	Sigma      float64    `json:"sigma,omitempty"`
	Eta        float64    `json:"eta"`
	LabelNoise float64    `json:"label_noise"`
	// N, Batch and Clip can be swept too. Clip is zero if gradients are not clipped.
	N     int     `json:"n,omitempty"`
	Batch int     `json:"batch,omitempty"`
	Clip  float64 `json:"clip,omitempty"`
}

// NoiseScale names a way to give the amount of noise.
type NoiseScale string

const (
	ScaleAlpha NoiseScale = "alpha"
	ScaleBeta  NoiseScale = "beta"
	ScaleSigma NoiseScale = "sigma"
)

// DivergedRun is a run that reached a number that is not finite.
type DivergedRun struct {
	Run  int `json:"run"`
	Step int `json:"step"`
}

// Estimate is a mean over runs, with a confidence interval.
type Estimate struct {
	Mean   float64 `json:"mean"`
	Lo     float64 `json:"lo"`
	Hi     float64 `json:"hi"`
	Level  float64 `json:"level"`
	Method string  `json:"method"`
}

// Band is a mean over runs with its 95% interval, and the least and greatest run.
type Band struct {
	Mean float64 `json:"mean"`
	Lo   float64 `json:"lo"`
	Hi   float64 `json:"hi"`
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
}

// Statistic describes a number that is logged at every step. Its band is over the
// runs' means. Its median is rounded to within 0.4%.
type Statistic struct {
	Band
	Median float64 `json:"median"`
}

// Gradients holds the statistics that the trace had. All but DeltaMax are squared norms.
type Gradients struct {
	Discrepancy *Statistic `json:"discrepancy,omitempty"`
	GradNorm2   *Statistic `json:"grad_norm2,omitempty"`
	Incoherence *Statistic `json:"incoherence,omitempty"`
	DeltaMax    *Statistic `json:"delta_max,omitempty"`
	// GradVariance is the variance of the examples' gradients, and BatchIncoherence that of a batch's mean gradient.
	GradVariance     *Statistic `json:"grad_variance,omitempty"`
	BatchIncoherence *Statistic `json:"batch_incoherence,omitempty"`
	// FixedDiscrepancy is the discrepancy of pairs of examples that stay the same throughout a run.
	FixedDiscrepancy *Statistic `json:"fixed_discrepancy,omitempty"`
}

// EpochPoint is the state of the runs after Step steps, which is Epoch passes over the data.
type EpochPoint struct {
	Step       int     `json:"step"`
	Epoch      float64 `json:"epoch"`
	TrainError *Band   `json:"train_error,omitempty"`
	TestError  *Band   `json:"test_error,omitempty"`
	Gap        *Band   `json:"gap,omitempty"`
	// Gradients covers the steps that lead up to this point. Its medians are those of the runs' medians.
	Gradients Gradients `json:"gradients"`
}

// Bound is one bound on the expected gap. Only where Hypotheses is Met is Value a guarantee.
type Bound struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Title  string `json:"title,omitempty"`
	// Definition is set for a user's bound. It is the block as written, after the defs that it needs.
	Definition string `json:"definition,omitempty"`
	// Value is null if a column is missing, or the bound does not cover this noise.
	Value      *float64         `json:"value"`
	Vacuous    bool             `json:"vacuous"`
	Hypotheses HypothesisStatus `json:"hypotheses"`
	Status     BoundStatus      `json:"status"`
	// Interval is Value's own 95% interval, since it is estimated from the runs. It takes two runs.
	Interval *Estimate    `json:"interval,omitempty"`
	Checks   []Hypothesis `json:"checks"`
	// Needs names the column that the trace lacks, or the constant that was not given.
	Needs string `json:"needs,omitempty"`
	// Undefined says which formula had no value, and where.
	Undefined string `json:"undefined,omitempty"`
	// RunsToSettle is about how many runs in all would end an Unresolved status, if the means stay as they are.
	RunsToSettle int `json:"runs_to_settle,omitempty"`
	// Remarks are whole sentences: the block's notes, and what would settle an Unresolved status.
	Remarks []string `json:"remarks,omitempty"`
	// Interpolated marks an estimate from a trace that skips steps.
	Interpolated bool `json:"estimate,omitempty"`
	// Unconfirmed says what could not be checked against the source.
	Unconfirmed string `json:"unconfirmed,omitempty"`
	// Note says which form of the bound was used.
	Note   string       `json:"note,omitempty"`
	Series []BoundPoint `json:"series,omitempty"`
}

// BoundPoint is a bound after Step steps. Lo and Hi are its 95% interval; for a single run they equal Value.
type BoundPoint struct {
	Step       int              `json:"step"`
	Epoch      float64          `json:"epoch"`
	Value      float64          `json:"value"`
	Lo         float64          `json:"lo"`
	Hi         float64          `json:"hi"`
	Hypotheses HypothesisStatus `json:"hypotheses"`
}

// Hypothesis is one condition of a bound, with the numbers behind its status.
type Hypothesis struct {
	Statement string           `json:"statement"`
	Status    HypothesisStatus `json:"status"`
	// Ratio is at least 1 where the condition holds, as alpha^2/(8 c2 Delta^2) is.
	// It is taken at the worst step.
	Ratio *float64 `json:"ratio,omitempty"`
	// Detail gives the numbers in words, and says whether they were sampled or known in advance.
	Detail string `json:"detail,omitempty"`
}

// HypothesisStatus says whether a condition holds.
type HypothesisStatus string

const (
	Met       HypothesisStatus = "met"
	Violated  HypothesisStatus = "violated"
	Unchecked HypothesisStatus = "unchecked"
)

// BoundStatus compares a bound's value with the measured gap, whatever its hypotheses.
type BoundStatus string

const (
	// Upheld means that the gap's whole interval lies within the bound.
	Upheld BoundStatus = "upheld"
	// Contradicted means that the gap's strict interval is clear of the bound's. A false alarm has a chance of 1e-6.
	Contradicted BoundStatus = "contradicted"
	Unresolved   BoundStatus = "unresolved"
)

// Finding is a paper's qualitative claim, judged from the runs.
type Finding struct {
	ID      string         `json:"id"`
	Claim   string         `json:"claim"`
	Verdict FindingVerdict `json:"verdict"`
	// Evidence says what was seen, with its figures, or what the runs lack.
	Evidence string          `json:"evidence"`
	Figures  []FindingFigure `json:"figures,omitempty"`
	// Scale sets the runs against the paper's, as in "scaled down: 4 runs of the paper's 30".
	Scale string `json:"scale,omitempty"`
}

// FindingVerdict says whether the runs bear a claim out.
type FindingVerdict string

const (
	Reproduced        FindingVerdict = "reproduced"
	NotReproduced     FindingVerdict = "not reproduced"
	FindingUnresolved FindingVerdict = "unresolved"
)

// FindingFigure is one number behind a finding.
type FindingFigure struct {
	Experiment string  `json:"experiment,omitempty"`
	Name       string  `json:"name"`
	Value      float64 `json:"value"`
}

// TrainTiming is the only part of a result that may differ between two runs with one seed.
type TrainTiming struct {
	Seconds           float64 `json:"seconds"`
	ExamplesPerSecond float64 `json:"examples_per_second"`
}

// AssumedOfTraces lists the hypotheses of every bound that no trace can show.
func AssumedOfTraces() []string {
	return []string{
		"the examples are independent draws from one law",
		"each batch is a fresh random subset, which shuffling once an epoch is not",
		"a step adds fresh noise to the batch's gradient, with no momentum",
		"the first weights ignore the data, and alpha depends at most on earlier weights",
	}
}
