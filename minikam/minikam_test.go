package minikam

import (
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
)

func TestLayouts(t *testing.T) {
	for text, got := range map[string]*formulae.Formula{
		"code { exists l:N. acc1[_] * acc2[_] * sp[S(stack.(l+1))] * stack[more< :: l[_]] }": Set.Entry,
		"exists a:N. r[live * next[S(r.a)] * (a[_] :: more>)]":                               region.Body,
	} {
		want, err := syntax.ParseFormula(Set.Dialect, text, region.Params...)
		if err != nil {
			t.Fatal(err)
		}
		if !got.Equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
