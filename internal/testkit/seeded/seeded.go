// Package seeded makes a test package's property tests repeatable.
package seeded

import (
	"flag"
	"log"
	"os"
	"testing"
)

// Main runs the tests with a fixed rapid seed. RAPID_SEED or -rapid.seed overrides it.
func Main(m *testing.M) {
	defaults := map[string]string{"rapid.nofailfile": "true"}
	if os.Getenv("RAPID_SEED") == "" {
		defaults["rapid.seed"] = "1"
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			log.Fatalf("seeded: the package does not import rapid: %v", err)
		}
	}
	os.Exit(m.Run())
}
