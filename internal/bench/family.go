package bench

import (
	"strconv"
	"strings"
)

// A Family is a [Shape] that is short enough to write on one line, as the source
// programs of the compilers are.
type Family struct {
	Name string
	// Size is a tenth of the most that is measured.
	Size int
	// Text is a pattern for [Expand].
	Text string
}

// Expand repeats n times each part of a pattern that stands between « and ».
// There, # counts from 1 and % from 0. Anywhere, $ is n.
func Expand(pattern string, n int) string {
	var text strings.Builder
	for part := range strings.SplitSeq(strings.ReplaceAll(pattern, "$", strconv.Itoa(n)), "»") {
		once, each, _ := strings.Cut(part, "«")
		text.WriteString(once)
		for i := range n {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(each, "#", strconv.Itoa(i+1)), "%", strconv.Itoa(i)))
		}
	}
	return text.String()
}
