package column

import (
	"os"
	"regexp"
	"testing"
)

// The generator takes the registers of AVX-512 when it runs out of others, and a processor that has them would not notice.
func TestTheAssemblyNeedsOnlyAVX2(t *testing.T) {
	text, err := os.ReadFile("simd_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if register := regexp.MustCompile(`\b[XYZ](1[6-9]|[23]\d)\b`).Find(text); register != nil {
		t.Errorf("the assembly uses %s: lower the width of that routine", register)
	}
}
