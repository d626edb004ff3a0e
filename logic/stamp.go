package logic

// A Stamp stands for Δ. Where two are equal, so is that.
type Stamp int32

// Stamp returns that of the present point. It is shared with the points that are
// reached from here, until a rule changes a line.
func (m Memory) Stamp() Stamp {
	if m.stamp == 0 {
		m.stamps++
		m.stamp = m.stamps
	}
	return m.stamp
}

// Height counts what Θ knows, apart from its variables. Rules add only on top, and Undo takes only from there.
func (c *Context) Height() int { return len(c.solved) + len(c.facts) + len(c.stated) + len(c.touched) }

// Fork is [Context.Suppose] for a choice of the machine's that teaches nothing.
// It reports whether prove closes the judgment, which then is to be proved again.
func (m Memory) Fork(prove func()) bool {
	m.Stamp() // for both to share
	return m.premise(func() {}, prove)
}
