package diag

import "strings"

// maxCandidates keeps the search quick in a huge program.
const maxCandidates = 100_000

// NearMiss returns the candidate that word most likely misspells, or "". The
// order of the candidates does not matter.
func NearMiss(word string, candidates []string) string {
	if len(word) > maxWord || len(candidates) > maxCandidates {
		return ""
	}
	lower := strings.ToLower(word)
	best, least := "", min(max(len(word)/3, min(len(word)-1, 1)), 3)+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); candidate == word || max(gap, -gap) > least {
			continue
		}
		if d := distance(lower, strings.ToLower(candidate)); d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, last, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
