package findings

import (
	"fmt"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// The paper's words, as numbers.
const (
	// nearZero is the training error that counts as near 0.
	nearZero = 0.05
	// tracking is how far apart two test errors may be when one method tracks another.
	tracking = 0.05
	// slack widens a range of orders of magnitude at each end, since the orders are rounded.
	slack = 0.5
)

var claims = []claim{
	{"efld.exp.nonvacuous", "The training error plus Theorem 2's bound is below 1 and above the test error.",
		"runs with noise, as in paper-mnist", nonvacuous},
	{"efld.exp.tightest", "Theorem 2's bound is below those of Li, Negrea and Rodriguez-Galvez.",
		"runs with Gaussian noise, as in paper-mnist", tightest},
	{"efld.exp.discrepancy", "The gradient discrepancy is 2 to 4 orders of magnitude below the squared gradient norm.",
		"runs that do not diverge", discrepancy},
	{"efld.exp.incoherence", "The incoherence is 1 to 2 orders of magnitude below the discrepancy, and nearer to it on CIFAR.",
		"runs with Gaussian noise, as in paper-mnist", incoherence},
	{"efld.exp.noise", "A larger alpha gives a smaller bound and, with sign noise, a slightly larger discrepancy.",
		"a sweep of the noise's scale, as in paper-mnist or paper-sign", noiseScale},
	{"efld.exp.random_labels", "More label noise raises the test error, the discrepancy and the bound; the training error still nears 0, but later.",
		"a sweep of label_noise, as in paper-random-labels", randomLabels},
	{"efld.exp.sign_limit", "As alpha falls to 0, noisy sign-SGD tracks sign-SGD; a large alpha ends at a worse error.",
		"rademacher noise at several scales beside the sign baseline, as in paper-sign", signLimit},
	{"efld.exp.delta_decay", "Delta, the largest distance between two examples' gradients, falls during training.",
		"runs of more than one epoch", deltaDecay},
}

func nonvacuous(e *evidence, settings []setting) {
	for _, s := range settings {
		bound, ok := e.formula(s)
		if !ok {
			continue
		}
		sum, gap := s.trainError().plus(bound), s.last().Gap
		e.figure(s, "train_error", s.TrainError.Mean)
		e.figure(s, "test_error", s.TestError.Mean)
		e.add("Below 1", below(sum, exactly(1)), "%.4g at %s", sum.mean, s.label())
		e.add("Above the test error", below(s.band(gap), bound), "%.4g against %.4g at %s", sum.mean, s.TestError.Mean, s.label())
	}
}

func tightest(e *evidence, settings []setting) {
	for _, s := range settings {
		for _, id := range []string{"bound.li", "bound.negrea", "bound.rodriguez"} {
			other, ok := s.bound(id)
			if !ok || s.noise() != spec.Gaussian {
				continue
			}
			ours, _ := e.formula(s)
			e.figure(s, id, other.mean)
			e.add("Below "+id, below(ours, other), "%.4g against %.4g at %s", ours.mean, other.mean, s.label())
			e.remark("The paper does not print the constants behind its plots; these are the ones in the table of bounds.")
		}
	}
}

// ordersBelow tests that small is from least to most orders of magnitude below large.
func ordersBelow(small, large span, least, most float64) answer {
	return min(below(small.times(math.Pow(10, least)), large), below(large, small.times(math.Pow(10, most))))
}

func discrepancy(e *evidence, settings []setting) {
	for _, s := range settings {
		d, norm := s.Gradients.Discrepancy, s.Gradients.GradNorm2
		e.figure(s, "mean discrepancy", d.Mean)
		e.figure(s, "mean grad_norm2", norm.Mean)
		e.figure(s, "median discrepancy", d.Median)
		e.figure(s, "median grad_norm2", norm.Median)
		if fixed := s.Gradients.FixedDiscrepancy; fixed != nil {
			e.figure(s, "mean fixed_discrepancy", fixed.Mean)
			e.figure(s, "median fixed_discrepancy", fixed.Median)
		}
		// The paper does not say which average it plots, so the claim fails only if both do.
		a := ordersBelow(s.discrepancy(), s.band(&norm.Band), 2-slack, 4+slack)
		if a == no && ordersBelow(exactly(d.Median), exactly(norm.Median), 2-slack, 4+slack) != no {
			a = unsure
		}
		e.add("2 to 4 orders below", a, "the means are %.4g and %.4g, the medians %.4g and %.4g, at %s", d.Mean, norm.Mean, d.Median, norm.Median, s.label())
	}
}

func incoherence(e *evidence, settings []setting) {
	for _, s := range settings {
		if s.noise() != spec.Gaussian {
			continue
		}
		statement, least, most := "1 to 2 orders below", 1-slack, 2+slack
		if s.Sweep.Data == spec.CIFAR10 || s.Sweep.Data == spec.CIFAR100 {
			statement, least, most = "Less than an order below", 0, 1
		}
		value, d := s.band(&s.Gradients.Incoherence.Band), s.discrepancy()
		e.figure(s, "mean incoherence", value.mean)
		e.figure(s, "mean discrepancy", d.mean)
		a := ordersBelow(value, d, least, most)
		batch := s.Gradients.BatchIncoherence
		if batch == nil { // the runs are from a version that did not log it
			e.add(statement, a, "%.4g against %.4g at %s", value.mean, d.mean, s.label())
			e.remark(fmt.Sprintf("This is the incoherence of one example. That of a batch's mean, which the paper may plot, is about %d times smaller.", s.Setting.Batch))
			continue
		}
		e.figure(s, "mean batch_incoherence", batch.Mean)
		// The paper does not say which of the two it plots, so the claim fails only if both do.
		ofBatch := ordersBelow(s.band(&batch.Band), d, least, most)
		if a == no && ofBatch != no {
			a = unsure
		}
		e.add(statement, a, "%.4g for one example and %.4g for a batch's mean, against %.4g at %s", value.mean, batch.Mean, d.mean, s.label())
		if ofBatch == yes {
			e.remark("It holds for the incoherence of a batch's mean, which the paper may plot.")
		}
	}
}

func noiseScale(e *evidence, settings []setting) {
	for _, sweep := range alphaSweeps(settings) {
		e.rises("The bound falls as alpha grows", theorem2, reversed(sweep), func(s setting) span {
			bound, _ := e.formula(s)
			return bound
		})
		if sweep[0].noise() == spec.Rademacher {
			e.rises("The discrepancy grows with alpha", "mean discrepancy", sweep, setting.discrepancy)
		}
	}
}

func randomLabels(e *evidence, settings []setting) {
	for _, sweep := range labelNoiseSweeps(settings) {
		e.rises("The test error on true labels rises", "test error on true labels", sweep, func(s setting) span { return s.cleanError(s.last()) })
		e.rises("The discrepancy rises", "mean discrepancy", sweep, setting.discrepancy)
		if !sweep[0].noise().Baseline() {
			e.rises("The bound rises", theorem2, sweep, func(s setting) span {
				bound, _ := e.formula(s)
				return bound
			})
		}
		fitted := yes
		for _, s := range sweep {
			// A longer run might still get there, so a high error refutes nothing.
			a := max(unsure, below(s.trainError(), exactly(nearZero)))
			fitted = min(fitted, a)
			e.figure(s, "train_error", s.TrainError.Mean)
			e.add(fmt.Sprint("The training error ends below ", nearZero), a, "%.4g at %s", s.TrainError.Mean, s.label())
		}
		if fitted == yes {
			e.rises("It gets there later", "epochs to fit", sweep, setting.epochsToFit)
		}
	}
}

// epochsToFit is the first epoch at which the training error is near 0. It must be so at the last.
func (s setting) epochsToFit() span {
	first := func(end func(span) float64) float64 {
		for _, p := range s.Series {
			if p.TrainError != nil && end(s.band(p.TrainError)) < nearZero {
				return p.Epoch
			}
		}
		return s.last().Epoch
	}
	return span{
		mean: first(func(x span) float64 { return x.mean }),
		lo:   first(func(x span) float64 { return x.lo }),
		hi:   first(func(x span) float64 { return x.hi }),
	}
}

func signLimit(e *evidence, settings []setting) {
	for _, sweep := range alphaSweeps(settings) {
		smallest, largest := sweep[0], sweep[len(sweep)-1]
		at := slices.IndexFunc(settings, func(s setting) bool {
			return s.noise() == spec.Sign && s.rest() == smallest.rest()
		})
		if at < 0 || smallest.noise() != spec.Rademacher {
			continue
		}
		sign := settings[at]
		final := func(s setting) span { return s.band(s.last().TestError) }
		for _, s := range append(slices.Clip(sweep), sign) {
			e.figure(s, "test_error", final(s).mean)
		}
		apart := final(smallest).minus(final(sign))
		e.add(fmt.Sprint("The smallest alpha ends within ", tracking, " of sign-SGD's test error"),
			min(below(exactly(-tracking), apart), below(apart, exactly(tracking))),
			"%.4g at %s, against %.4g", final(smallest).mean, smallest.label(), final(sign).mean)
		e.add("The largest alpha ends worse", below(final(sign), final(largest)), "%.4g at %s", final(largest).mean, largest.label())
	}
}

func deltaDecay(e *evidence, settings []setting) {
	for _, s := range settings {
		if len(s.Series) < 2 {
			continue
		}
		early, late := s.band(&s.Series[0].Gradients.DeltaMax.Band), s.band(&s.last().Gradients.DeltaMax.Band)
		e.figure(s, "first delta_max", early.mean)
		e.figure(s, "last delta_max", late.mean)
		e.add("Lower at the end than at the start", below(late, early), "from %.4g to %.4g at %s", early.mean, late.mean, s.label())
		e.remark("Delta is sampled: this is the mean, over the first and the last steps, of the largest distance among three examples.")
	}
}
