//go:build !amd64

package f32

func supported() []routines { return []routines{plain} }
