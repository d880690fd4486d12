package wire

import "github.com/lemmacheck/lemmacheck/internal/check/cover"

// The kinds of a Check.
const (
	CheckKind   = "check"
	TightenKind = "tighten"
)

// Check is the saved result of check or tighten.
type Check struct {
	Format  int    `json:"format"`
	Kind    string `json:"kind"`
	Version string `json:"version"`
	Seed    uint64 `json:"seed"`
	// Trials is the budget of each claim, if it was not the default.
	Trials int `json:"trials,omitempty"`
	// Catalog says that the claims are the built-in ones.
	Catalog bool `json:"catalog,omitempty"`
	// Interrupted says that claims are missing, because the run was stopped.
	Interrupted bool     `json:"interrupted,omitempty"`
	Shard       *Shard   `json:"shard,omitempty"`
	Results     []Result `json:"results"`
}

// Shard says that the results are those of claims Index, Index+Count and so on, of a list of Claims.
type Shard struct {
	Index  int `json:"index"`
	Count  int `json:"count"`
	Claims int `json:"claims"`
	// Digest is that of the whole list's sources, so that shards of different lists are not merged.
	Digest string `json:"digest"`
	// Ablate says that the run was asked for ablations.
	Ablate bool `json:"ablate,omitempty"`
	// Checksum covers the rest of the saved result. Write sets it, and Read checks it. The first release wrote none.
	Checksum string `json:"checksum,omitempty"`
}

// Verdict is the answer to a claim.
type Verdict string

const (
	Proved       Verdict = "proved"
	Refuted      Verdict = "refuted"
	Survived     Verdict = "survived"
	Inconclusive Verdict = "inconclusive"
)

// Evidence is what a proof or a refutation rests on.
type Evidence string

const (
	Rigorous    Evidence = "rigorous"
	Statistical Evidence = "statistical"
)

// Reason says why a verdict is inconclusive.
type Reason string

const (
	Vacuous        Reason = "vacuous"
	Undefined      Reason = "undefined"
	OutOfPrecision Reason = "precision"
	OutOfBudget    Reason = "budget"
	OutOfTime      Reason = "timeout"
	// Cited is only for a use line, whose claim is refuted or inconclusive.
	Cited Reason = "cited"
)

// Expectation is the word on a claim's expect line.
type Expectation string

// Result is what was found out about one claim.
type Result struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Citation is the text of the claim's source line.
	Citation string   `json:"citation,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	Paper    *Paper   `json:"paper,omitempty"`
	Marks    Marks    `json:"marks,omitzero"`
	// Position is file:line.
	Position string `json:"position"`
	// Source is the claim, after the defs and families that it needs.
	Source string `json:"source"`
	// Definition is the bound block that Source was written out from, if any. It is for reports, and replay does not read it.
	Definition string `json:"definition,omitempty"`

	Verdict  Verdict     `json:"verdict"`
	Expect   Expectation `json:"expect"`
	OK       bool        `json:"ok"`
	Method   string      `json:"method"`
	Evidence Evidence    `json:"evidence,omitempty"`
	Reason   Reason      `json:"reason,omitempty"`
	// Detail explains an inconclusive verdict, or says what kept a survivor from being proved.
	Detail   string   `json:"detail,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	// Trials counts the points that were tried, Admissible those that met the hypotheses,
	// and Ties those where the sides were equal as far as float64 could tell.
	Trials     int `json:"trials"`
	Admissible int `json:"admissible"`
	Ties       int `json:"ties,omitempty"`
	// AdmissibleShare is the share of the independent draws that met the hypotheses.
	AdmissibleShare *float64 `json:"admissible_share,omitempty"`
	// Margins counts those draws by their relative margin: entry k is from 10^-k to 10^(1-k).
	Margins []int `json:"margins,omitempty"`
	// Coverage is for a survivor.
	Coverage *Coverage `json:"coverage,omitempty"`

	// Point is the counterexample, the undefined point, or else the tightest admissible
	// point. Link is the comparison that fails, or is tightest, there.
	Point Point      `json:"point,omitzero"`
	Link  string     `json:"link,omitempty"`
	LHS   *Enclosure `json:"lhs,omitempty"`
	RHS   *Enclosure `json:"rhs,omitempty"`

	// Model puts Point into words, if the claim is a bound block.
	Model *ExactModel `json:"model,omitempty"`

	// Outline is the proof in words.
	Outline     []string     `json:"outline,omitempty"`
	Certificate *Certificate `json:"certificate,omitempty"`
	Constant    *Constant    `json:"constant,omitempty"`
	Ablations   []Ablation   `json:"ablations,omitempty"`
	// Steps has the verdict of each have and use. StepProofs proves those that are proved, unless the certificate does.
	Steps      []Step          `json:"steps,omitempty"`
	StepProofs *cover.Stepwise `json:"step_proofs,omitempty"`
	// RestsOn has the ids of the claims that the proof cites, itself or through others.
	RestsOn []string    `json:"rests_on,omitempty"`
	Timing  CheckTiming `json:"timing"`
}

// ExactModel is a learning problem whose gap is known exactly. LHS is the size of that gap, and RHS the bound.
type ExactModel struct {
	Algorithm string `json:"algorithm"`
	Data      string `json:"data"`
	Loss      string `json:"loss"`
	// Readings go with a counterexample. They are the ways in which the block may differ from its paper.
	Readings []string `json:"readings,omitempty"`
}

// Enclosure holds a number between two decimals.
type Enclosure struct {
	Lo string `json:"lo"`
	Hi string `json:"hi"`
}

// Certificate is what replay needs, beside the source and the point.
type Certificate struct {
	// Digest is the SHA-256 of the source.
	Digest string `json:"digest"`
	// Proofs has one for each shape of a proved claim.
	Proofs []ShapeProof `json:"proofs,omitempty"`
	// Conditions proves what the result's point needs about all the points of a continuum.
	Conditions []ConditionProof `json:"conditions,omitempty"`
	// Sampling is for a counterexample whose evidence is statistical.
	Sampling *Sampling `json:"sampling,omitempty"`
}

// Sampling names the samples on which a claim failed.
type Sampling struct {
	// Seed is a 64-bit number, which not every reader of JSON could hold.
	Seed    string `json:"seed"`
	Samples int    `json:"samples"`
}

// ShapeProof proves a claim for one choice of its families and sizes.
type ShapeProof = cover.Proof

// ConditionProof proves a hypothesis such as "all(... for y in reals)" at one point of a claim.
type ConditionProof = cover.Condition

// Direction is the way in which a constant makes its claim stronger.
type Direction string

const (
	Smaller Direction = "min"
	Larger  Direction = "max"
)

// Constant brackets the best value of a claim's const.
type Constant struct {
	Name      string    `json:"name"`
	Stated    string    `json:"stated"`
	Direction Direction `json:"direction,omitempty"`
	// Witnessed is the strongest value that Point does not rule out, and Proved the
	// strongest that was proved. Either is null if there is none.
	Witnessed *string `json:"witnessed"`
	Proved    *string `json:"proved"`
	// Point refutes the claim at the value RuledOut, within the last digit of Witnessed.
	RuledOut string       `json:"ruled_out,omitempty"`
	Point    Point        `json:"point,omitzero"`
	Proofs   []ShapeProof `json:"proofs,omitempty"`
	Detail   string       `json:"detail,omitempty"`
	// Model puts Point into words, if the claim is a bound block.
	Model *ExactModel `json:"model,omitempty"`
	// Conditions are those of Point.
	Conditions []ConditionProof `json:"conditions,omitempty"`
}

// Ablation is the result of a claim without one of its hypotheses.
type Ablation struct {
	Hypothesis string     `json:"hypothesis"`
	Verdict    Verdict    `json:"verdict"`
	Reason     Reason     `json:"reason,omitempty"`
	Detail     string     `json:"detail,omitempty"`
	Point      Point      `json:"point,omitzero"`
	Link       string     `json:"link,omitempty"`
	LHS        *Enclosure `json:"lhs,omitempty"`
	RHS        *Enclosure `json:"rhs,omitempty"`
	// Conditions are those of Point.
	Conditions []ConditionProof `json:"conditions,omitempty"`
	// Sampling is set if the counterexample is statistical.
	Sampling *Sampling `json:"sampling,omitempty"`
	// Proofs has one for each shape, if the claim is proved without the hypothesis.
	Proofs []ShapeProof `json:"proofs,omitempty"`
}

// Step is the result of a have or a use, from the lines above it. One that survived is not proved, and Detail says why.
type Step struct {
	Text    string     `json:"text"`
	Line    int        `json:"line"`
	Verdict Verdict    `json:"verdict"`
	Reason  Reason     `json:"reason,omitempty"`
	Detail  string     `json:"detail,omitempty"`
	Point   Point      `json:"point,omitzero"`
	Link    string     `json:"link,omitempty"`
	LHS     *Enclosure `json:"lhs,omitempty"`
	RHS     *Enclosure `json:"rhs,omitempty"`
	// Conditions are those of Point.
	Conditions []ConditionProof `json:"conditions,omitempty"`
}

// CheckTiming is the only part of a result that differs between runs with one seed.
type CheckTiming struct {
	Seconds float64 `json:"seconds"`
}
