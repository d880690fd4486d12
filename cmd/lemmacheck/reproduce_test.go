package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheLineOnPropertyTestsIsTrue(t *testing.T) {
	var source []byte
	for _, name := range []string{"pointwise", "integrals"} {
		text, err := os.ReadFile("../../verify/properties/" + name + "_test.go")
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, text...)
	}
	atPoints, byMonteCarlo, _ := strings.Cut(propertyTests, "at random points")
	for suffix, text := range map[string]string{`(KL)?\(`: atPoints, `ByMonteCarlo\(`: byMonteCarlo} {
		var named, tested []string
		kind := ""
		for _, word := range regexp.MustCompile(`Prop|Lemma|Theorem|\d`).FindAllString(text, -1) {
			if len(word) > 1 {
				kind = word
			} else {
				named = append(named, kind+word)
			}
		}
		for _, test := range regexp.MustCompile(`func Test([A-Za-z]+\d)`+suffix).FindAllSubmatch(source, -1) {
			tested = append(tested, string(test[1]))
		}
		if slices.Sort(named); len(named) == 0 || !slices.Equal(named, slices.Sorted(slices.Values(tested))) {
			t.Errorf("the line names %v, and the tests are of %v", named, tested)
		}
	}
}
