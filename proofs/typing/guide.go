package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// A Guide searches for proofs, or replays them.
type Guide interface {
	// Answer applies rules to the context, and names a line or none.
	Answer(Request) logic.Line
}

// A Request is something that a Typist needs.
type Request struct {
	Kind  RequestKind
	Keep  bool // lose nothing of what is known
	Place formulae.Term
	Size  formulae.Term
	Hint  *machine.Hint
	Fault *Fault
}

// A RequestKind says what a guide is asked for.
type RequestKind uint8

const (
	Read    RequestKind = iota // a run that covers Place, and if possible Size places from there
	Write                      // one run of Size places at Place, or an array around them
	Reserve                    // more<(Place)
	Region                     // region(Place)
	Sharpen                    // any line, if splitting cases would say more of Place
	Prove                      // close the judgment, with the witnesses of Hint if it is set
	Follow                     // any line, if Hint could be followed
	Rescue                     // a choice whose cases may avoid Fault; or close the judgment
	Cell                       // one cell with a type, at Place
	Repay                      // give back what was borrowed; or the debt that cannot be
	Pay                        // pay for the contract of a call
)

func (t *Typist) open(l logic.Line) { derivation.Normalize(t.Context, l) }
