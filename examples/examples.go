// Package examples holds programs worth reading.
package examples

import "embed"

// Files are the examples and the tutorial's exercises, without their solutions.
//
//go:embed *.tal */*.* tutorial/exercises
var Files embed.FS
