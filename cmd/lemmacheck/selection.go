package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/input/claimset"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
)

// selection is the flags that say which claims a command takes.
type selection struct {
	catalog  bool
	patterns []string
	shard    string
	// timeout also limits the loading of each claim.
	timeout time.Duration
}

func (s selection) claims(stdin io.Reader, paths []string, kind string) ([]*theory.Claim, error) {
	claims, err := s.load(stdin, paths, kind)
	if err != nil {
		return nil, err
	}
	if len(claims) == 0 {
		return nil, fmt.Errorf("%s:1:1: there is no claim to check; one starts with a line such as: claim my_lemma", paths[0])
	}
	if claims, err = matching(claims, s.patterns); err != nil || kind != wire.TightenKind {
		return claims, err
	}
	claims = slices.DeleteFunc(claims, func(c *theory.Claim) bool { return info(c).Const == nil })
	if len(claims) == 0 {
		return nil, errors.New("no claim marks a constant to sharpen; mark one with a line such as: const C = 2")
	}
	return claims, nil
}

func info(c *theory.Claim) resolve.Info { return (*instance.Claim)(c).Info() }

func (s selection) load(stdin io.Reader, paths []string, kind string) ([]*theory.Claim, error) {
	switch {
	case s.catalog && len(paths) > 0:
		return nil, errors.New("give files or --catalog, not both")
	case s.catalog:
		return theory.Catalog(), nil
	case len(paths) == 0:
		return nil, fmt.Errorf("%s needs a file, a folder, - or --catalog, as in: lemmacheck %[1]s lemmas.claim", kind)
	}
	files := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return p == "-" })
	loader := claimset.Loader{Read: claimfile.WithBuiltIn(theory.Files()), Timeout: s.timeout}
	public := func(c *instance.Claim) *theory.Claim { return (*theory.Claim)(c) }
	claims, err := loader.Load(files...)
	if len(files) == len(paths) {
		return slicex.Map(claims, public), err
	}
	src, readErr := io.ReadAll(io.LimitReader(stdin, syntax.MaxFileBytes+1))
	piped, parseErr := loader.Parse(report.StandardInput, src)
	if err := errors.Join(err, readErr, parseErr); err != nil {
		return nil, err
	}
	claims = append(claims, piped...)
	return slicex.Map(claims, public), instance.CheckUnique(claims)
}

// matching keeps the claims that match some pattern. Each pattern must match one.
func matching(claims []*theory.Claim, patterns []string) ([]*theory.Claim, error) {
	if len(patterns) == 0 {
		return claims, nil
	}
	var ids []string
	for _, c := range claims {
		ids = append(ids, c.ID())
	}
	kept := map[string]bool{}
	for _, pattern := range patterns {
		found := false
		for _, id := range ids {
			matches, err := path.Match(pattern, id)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", pattern, err)
			}
			kept[id], found = kept[id] || matches, found || matches
		}
		if near := syntax.Nearest(pattern, ids); !found && near != "" {
			return nil, fmt.Errorf("no claim matches %q; did you mean %s?", pattern, near)
		} else if !found {
			return nil, fmt.Errorf("no claim matches %q", pattern)
		}
	}
	return slices.DeleteFunc(claims, func(c *theory.Claim) bool { return !kept[c.ID()] }), nil
}

// share is this shard's claims, and what a merge needs to know of the whole list.
func (s selection) share(claims []*theory.Claim) (own []*theory.Claim, shard *wire.Shard, err error) {
	index, count, err := parseShard(s.shard)
	if err != nil || count == 1 {
		return claims, nil, err
	}
	digest := sha256.New()
	for i, c := range claims {
		fmt.Fprintf(digest, "%q", c)
		if i%count == index {
			own = append(own, c)
		}
	}
	return own, &wire.Shard{Index: index, Count: count, Claims: len(claims), Digest: fmt.Sprintf("%x", digest.Sum(nil))}, nil
}
