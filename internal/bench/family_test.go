package bench

import "testing"

func TestExpand(t *testing.T) {
	if got, want := Expand("#$:« %<#/$»;«x»%", 2), "#2: 0<1/2 1<2/2;xx%"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
