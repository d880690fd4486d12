package prove

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

func describePoint(p *problem.Problem, at problem.Point) string {
	var values []string
	for i, text := range at.Texts() {
		values = append(values, p.Vars[i].Name+" = "+text)
	}
	if len(values) == 0 {
		return "exact evaluation did not decide it"
	}
	return "exact evaluation did not decide it at " + strings.Join(values, ", ")
}

// describeLeft names the step that was not proved, and where bisection stopped.
func (s *strategy) describeLeft(goals []goal, index int) string {
	left := s.p.Steps[index].Text
	if s.p.Steps[index].Kind != problem.Show {
		left = "that " + left + " is defined"
	}
	if index >= len(goals) || s.bisector.of(goals[index]).trouble == nil {
		return left
	}
	var values []string
	for _, v := range s.variables(goals[index]) {
		values = append(values, fmt.Sprintf("%s = %.3g", s.p.Vars[v].Name, s.bisector.of(goals[index]).trouble[v].Mid()))
	}
	return left + ", near " + strings.Join(values, ", ")
}
