// Package importer has a faulty package as a dependency.
package importer

import _ "cases/align_bad"
