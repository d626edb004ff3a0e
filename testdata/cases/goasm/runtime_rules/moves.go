package runtime_rules

import (
	"net/url"
	"time"
)

// The stack may move during a call, so no pointer outlasts one but the arguments, wherever it is kept.

func InTwoArguments(p *int, a, b int32)
func InTwoLocals(p *int)
func BesideNarrow(p *int, a int32, f [3]float32)
func BetweenCallsOK(b []byte)

// The collector reads another package's private pointers too.

func PrivatePointer(t time.Time, n int)
func PrivateString(u url.Userinfo, n int)
