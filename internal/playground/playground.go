// Package playground is a web page that checks, explains and runs programs. It is
// static files: package engine does the work, in the browser.
package playground

//go:generate go run ./generate

import (
	"embed"
	"io/fs"
)

//go:embed site
var files embed.FS

// Site returns the page's files.
func Site() fs.FS {
	site, _ := fs.Sub(files, "site") // the name is valid
	return site
}
