module example.com/drift

go 1.26.0

require (
	github.com/lemmacheck/lemmacheck v0.0.0
	pgregory.net/rapid v1.3.0
)

require (
	al.essio.dev/pkg/shellescape v1.6.1 // indirect
	github.com/ALTree/bigfloat v0.2.0 // indirect
	github.com/agnivade/levenshtein v1.2.2 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.48.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
	gonum.org/v1/gonum v0.17.0 // indirect
)

// In a module of your own, leave this out and require a released version.
replace github.com/lemmacheck/lemmacheck => ../..
