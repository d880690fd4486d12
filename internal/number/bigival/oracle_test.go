package bigival

import (
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"
)

// The table has 100 digits, so it pins an enclosure of up to 300 bits.
func TestAgreesWithArb(t *testing.T) {
	table, err := os.ReadFile("testdata/oracle.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		var args []Interval
		for _, text := range fields[1 : len(fields)-1] {
			v, err := strconv.ParseFloat(text, 64)
			if err != nil {
				t.Fatal(err)
			}
			args = append(args, Point(v))
		}
		value, _ := new(big.Rat).SetString(fields[len(fields)-1])
		want := Mul(Rat(value, 400), Add(unit, Span(Point(-1e-99), Point(1e-99), false, false), 400), 400)
		for _, prec := range []uint{20, 64, 300} {
			got := functions[fields[0]].apply(args, prec)
			if !got.Overlaps(want) || !got.isAccurate(prec-3) {
				t.Errorf("%s%v at %d bits = %v, %g wide; want %v", fields[0], args, prec, got, got.Width(), want)
			}
		}
	}
}
