package generate

import "slices"

// Shrink returns a smaller program of which fails is still true. It drops runs
// of lines and parts of annotations, until no single one more can go.
func Shrink(program string, fails func(program string) bool) string {
	lines := split(program)
	for shrunk := true; shrunk; {
		shrunk = false
		try := func(from, to int, with ...string) bool {
			smaller := slices.Concat(lines[:from], with, lines[to:])
			if !fails(smaller.String()) {
				return false
			}
			lines, shrunk = smaller, true
			return true
		}
		for size := len(lines) / 2; size > 0; size = min(size-1, max(size/2, 4)) {
			for end := len(lines); end >= size; end -= max(size/4, 1) {
				if end <= len(lines) {
					try(end-size, end)
				}
			}
		}
		for i := range lines {
			for _, line := range withoutAPart(lines[i]) {
				if try(i, i+1, line) {
					break
				}
			}
		}
	}
	return lines.String()
}
