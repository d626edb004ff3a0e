package x86

import (
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae/syntax"
)

func TestEntry(t *testing.T) {
	const others = "rcx[_] * rdx[_] * rbx[b] * rsp[S(@)] * rbp[p] * rsi[_] * rdi[_] * r8[_] * r9[_] * r10[_] * r11[_] * r12[c] * r13[d] * r14[e] * r15[f]"
	registers := func(rsp string) string { return strings.Replace(others, "@", rsp, 1) }
	want, err := syntax.ParseFormula(Set.Dialect, "code { exists l:N, b:T, p:T, c:T, d:T, e:T, f:T. rax[_] * "+registers("l")+
		" * (more< :: l[code { rax[int] * "+registers("l+8")+" * (more< :: l[_]) * top }]) * [aligned(l+8, 16)] }")
	if err != nil {
		t.Fatal(err)
	}
	if !Set.Entry.Equal(want) {
		t.Errorf("got %v\nwant %v", Set.Entry, want)
	}
}
