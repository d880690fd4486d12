package nn

// Bytes estimates the memory that training the model takes. It is 0 for a Spec that New refuses.
// The factors count the copies that are kept, and were checked against the peak memory of training.
func (s Spec) Bytes() float64 {
	p, err := s.plan()
	if err != nil {
		return 0
	}
	const inputCopies, activationCopies, paramCopies, perExample = 2, 4, 8, 16
	example, params := float64(perExample+inputCopies*s.Features()), 0.0
	for i, st := range p.stages[1:] {
		example += activationCopies * float64(p.volumes[i+1].size())
		if l, ok := st.layer.(learner); ok {
			params += paramCopies * float64(l.paramCount())
		}
	}
	return 4 * (float64(s.capacity())*example + params)
}
