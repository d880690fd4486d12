package fault

import (
	"context"
	"errors"
	"testing"
)

func TestAwait(t *testing.T) {
	if value, finished, err := Await(t.Context(), func() (int, error) { return 7, nil }); value != 7 || !finished || err != nil {
		t.Errorf("got %v, %v, %v", value, finished, err)
	}
	var bug *Error
	if _, _, err := Await(t.Context(), func() (int, error) { panic("bug") }); !errors.As(err, &bug) {
		t.Errorf("a panic gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, finished, err := Await(ctx, func() (struct{}, error) { return <-t.Context().Done(), nil }); finished || !errors.Is(err, context.Canceled) {
		t.Errorf("work that does not stop gives %v, %v", finished, err)
	}
}
