package bounds

// Bound is a bound on the expected generalization gap of a noisy gradient method.
//
// Its formulas are calls of the defs in bounds.claim, such as
// "theorem2_term(discrepancy, alpha)". An argument is a column of a trace, a
// constant of the setting, or total, the mean over runs of the summed terms.
// Delta and L are the bounds known in advance or else the largest values sampled;
// known_Delta and known_L are never sampled.
type Bound struct {
	ID     string
	Source string
	// GaussianOnly is set for a bound that covers SGLD and no other noise.
	GaussianOnly bool
	// MeanOnly is set for a bound that covers mean estimation and no other model.
	MeanOnly bool
	// Forms are tried in order; the first whose arguments are at hand is used.
	Forms []BoundForm
}

// BoundForm is one way to compute a bound.
type BoundForm struct {
	// When, if set, is a ratio that must be at least 1 for this form to be used.
	When string
	// Term, if set, is summed over the steps of a run. Value grows with that sum.
	Term, Value string
	Hypotheses  []Hypothesis
	// Note says how this form differs from the best one.
	Note string
	// Unconfirmed says what could not be checked against the source.
	Unconfirmed string
}

// Hypothesis is a condition of a bound. It holds where Ratio is at least 1 at every step.
type Hypothesis struct {
	Statement, Ratio string
}

// Bounds lists the bounds that are computed from a trace, in the order in which they are shown.
func Bounds() []Bound {
	halfBatch := Hypothesis{"b <= n/2", "half_batch_ratio(n, b)"}
	fullBatch := Hypothesis{"b = n", "full_batch_ratio(n, b)"}
	guessing := func(value, unconfirmed string, hypotheses ...Hypothesis) []BoundForm {
		return []BoundForm{
			{Term: "haghifam_term(membership_error, discrepancy, alpha)", Value: value, Hypotheses: hypotheses, Unconfirmed: unconfirmed},
			{
				Term: "haghifam_blind_term(discrepancy, alpha)", Value: value, Hypotheses: hypotheses, Unconfirmed: unconfirmed,
				Note: "with a blind guess of membership, of error 1/2; the authors' tuned guess can give less",
			},
		}
	}
	return []Bound{
		{
			ID:     "efld.theorem2",
			Source: "Banerjee, Chen, Li and Zhou, Stability Based Generalization Bounds for Exponential Family Langevin Dynamics, Theorem 2",
			Forms: []BoundForm{{
				Term:       "theorem2_term(discrepancy, alpha)",
				Value:      "theorem2_bounded_loss(C, c2, n, total)",
				Hypotheses: []Hypothesis{halfBatch, {"alpha^2 >= 8 c2 Delta^2", "theorem2_ratio(c2, alpha, Delta)"}},
			}},
		},
		{
			ID:     "efld.unconditional",
			Source: "derived here from the lemmas of Banerjee, Chen, Li and Zhou",
			Forms: []BoundForm{
				{Term: "unconditional_term(c2, n, b, alpha, discrepancy, swap_discrepancy)", Value: "pinsker_bound(C, total)"},
				{
					Term: "unconditional_term_from_delta(c2, n, b, alpha, discrepancy, known_Delta)", Value: "pinsker_bound(C, total)",
					Note: "from Delta; the column swap_discrepancy can make it smaller",
				},
				{
					Term: "fallback_term(c2, n, b, alpha, discrepancy)", Value: "pinsker_bound(C, total)",
					Note: "from the term of efld.fallback alone; the column swap_discrepancy can make it smaller",
				},
			},
		},
		{
			ID:           "bound.li",
			Source:       "Li, Luo and Qiao, On Generalization Error Bounds of Noisy Gradient Methods for Non-Convex Learning, Theorems 9 and 11",
			GaussianOnly: true,
			Forms: []BoundForm{
				{When: fullBatch.Ratio, Term: "li_term(grad_norm2, alpha)", Value: "li_full_bound(C, n, total)"},
				{
					Term: "li_term(grad_norm2, alpha)", Value: "li_bound(C, n, total)",
					Hypotheses: []Hypothesis{halfBatch, {"alpha^2 >= 200 L^2", "li_ratio(alpha, L)"}},
				},
			},
		},
		{
			ID:           "bound.negrea",
			Source:       "Negrea, Haghifam, Dziugaite, Khisti and Roy, Information-Theoretic Generalization Bounds for SGLD via Data-Dependent Estimates",
			GaussianOnly: true,
			Forms: []BoundForm{
				{When: fullBatch.Ratio, Term: "negrea_term(incoherence, alpha)", Value: "negrea_bound(C, n, b, total)"},
				{
					Term: "negrea_term(incoherence, alpha)", Value: "negrea_bound(C, n, b, total)",
					Unconfirmed: "the mini-batch constant is derived here from their general theorem",
				},
			},
		},
		{
			ID:           "bound.haghifam",
			Source:       "Haghifam, Negrea, Khisti, Roy and Dziugaite, Sharpened Generalization Bounds based on Conditional Mutual Information and an Application to Noisy, Iterative Algorithms",
			GaussianOnly: true,
			Forms:        guessing("haghifam_bound(C, n, total)", "the mean over paths was not checked against the paper", fullBatch),
		},
		{
			ID:           "bound.rodriguez",
			Source:       "Rodríguez-Gálvez, Bassi, Thobaben and Skoglund, On Random Subset Generalization Error Bounds and the Stochastic Gradient Langevin Dynamics Algorithm",
			GaussianOnly: true,
			Forms:        guessing("rodriguez_bound(C, n, b, total)", "the constant was not checked against the paper"),
		},
		{
			ID:           "bound.mou",
			Source:       "Mou, Wang, Zhai and Zheng, Generalization Bounds of SGLD for Non-convex Learning: Two Theoretical Viewpoints",
			GaussianOnly: true,
			Forms: []BoundForm{{
				Term: "inverse_noise_term(alpha)", Value: "mou_bound(C, n, L, total)",
				Hypotheses:  []Hypothesis{{"b = 1", "single_batch_ratio(b)"}, {"alpha^2 log 2 >= 2 L^2", "mou_ratio(alpha, L)"}},
				Unconfirmed: "the constant and the condition were not checked against the paper",
			}},
		},
		{
			ID:           "bound.pensia",
			Source:       "Pensia, Jog and Loh, Generalization Error Bounds for Noisy, Iterative Algorithms",
			GaussianOnly: true,
			Forms: []BoundForm{
				{Term: "pensia_term(p, known_L, alpha)", Value: "pensia_bound(C, n, total)"},
				{Term: "inverse_noise_term(alpha)", Value: "pensia_limit_bound(C, n, L, total)", Note: "in the limit of many parameters"},
			},
		},
		{
			ID:           "review.theorem5_fixed",
			Source:       "Kang, A Review of Information-Theoretic Generalization Bounds for Stochastic Gradient Langevin Dynamics, Theorem 5",
			GaussianOnly: true,
			MeanOnly:     true,
			Forms: []BoundForm{{
				Value: "mean_bound(C, a, s2, variance)", Hypotheses: []Hypothesis{fullBatch},
				Note: "for a bounded evaluated loss; the plain square loss is not sub-Gaussian",
			}},
		},
	}
}
