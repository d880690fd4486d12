//go:build !amd64

package column

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

func vectorRoutines() map[expr.Op]Routines { return nil }
