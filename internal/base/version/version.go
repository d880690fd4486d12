// Package version names this build in saved results.
package version

// Number is the release. A release build sets it through the linker.
var Number = "0.2.0"
